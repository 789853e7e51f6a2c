import type { VNode } from 'preact';
import { INCIDENT_TYPES } from '../../contract/world.js';
import { shortName } from '../data/format.js';
import { useChange, useResources } from '../data/sandbox.js';
import { Choice, Field, Form, NumberField, type Values } from '../parts/form.js';

/** The types of resource that take a load. */
const SCALED = 'compute.instanceGroupManagers,sae.applications';

function ResourceField({ type }: { type?: string }): VNode {
  const names = useResources({ type, brief: true, limit: 200 })?.items.map(({ name }) => name);
  return <Field label="Resource" name="resource" placeholder={names?.[0]} suggestions={names} required />;
}

/** Asks for the resource unless it is given. */
export function LoadForm({ resource: given }: { resource?: string }): VNode {
  const change = useChange();
  const set = async ({ text, number }: Values): Promise<string> => {
    const resource = given ?? text('resource') ?? '';
    const [metric, total] = [text('metric'), number('total')];
    if ((metric === undefined) !== (total === undefined))
      throw new Error('A metric needs both a name and a total.');
    const metrics = metric === undefined ? undefined : { [metric]: total };
    await change('PUT /world/load', {
      resource,
      cpu: number('cpu'),
      loadBalancing: number('serving'),
      metrics,
    });
    return `The load on ${shortName(resource)} is set.`;
  };
  return (
    <Form submit="Set load" onSubmit={set}>
      {given === undefined && <ResourceField type={SCALED} />}
      <div class="fields">
        <NumberField label="CPU, in busy instances" name="cpu" placeholder="4.5" />
        <NumberField label="Serving, in full instances" name="serving" />
        <Field label="Metric name" name="metric" />
        <NumberField label="Metric total" name="total" />
      </div>
    </Form>
  );
}

export function CapacityForm(): VNode {
  const change = useChange();
  const set = async ({ text, number }: Values): Promise<string> => {
    const [place, limit] = [text('place') ?? '', number('limit') ?? null];
    const isZone = /-[a-z]$/.test(place);
    await change(
      'PUT /world/capacity',
      isZone ? { zone: place, instances: limit } : { region: place, cpus: limit },
    );
    return limit === null
      ? `${place} has no limit.`
      : `${place} is limited to ${limit} ${isZone ? 'VMs' : 'CPUs'}.`;
  };
  return (
    <Form submit="Set capacity" onSubmit={set}>
      <div class="fields">
        <Field label="Zone or region" name="place" placeholder="us-central1-a" required />
        <NumberField label="Limit" name="limit" placeholder="none" step={1} />
      </div>
      <p class="faint">A zone's limit is its stock of VMs. A region's is its quota of CPUs.</p>
    </Form>
  );
}

export function IncidentForm(): VNode {
  const change = useChange();
  const cause = async ({ text }: Values): Promise<string> => {
    const [resource = '', type = ''] = [text('resource'), text('type')];
    await change('POST /world/incidents', { resource, type });
    return `${shortName(resource)} is ${type}.`;
  };
  return (
    <Form submit="Cause incident" onSubmit={cause}>
      <ResourceField />
      <Choice label="What happens to it" name="type" choices={INCIDENT_TYPES} />
    </Form>
  );
}
