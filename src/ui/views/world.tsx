import type { VNode } from 'preact';
import { AdvanceForm, PaceForm } from '../controls/clock-forms.js';
import { CapacityForm, IncidentForm, LoadForm } from '../controls/world-forms.js';
import { Card, Heading } from '../parts/layout.js';

export function World(): VNode {
  return (
    <>
      <Heading title="World">
        Change what a client cannot: the demand, the time, the capacity and what breaks.
      </Heading>
      <Card title="Load">
        <LoadForm />
      </Card>
      <div class="columns">
        <Card title="Pace">
          <PaceForm />
        </Card>
        <Card title="Advance the clock">
          <AdvanceForm />
        </Card>
        <Card title="Capacity">
          <CapacityForm />
        </Card>
        <Card title="Incident">
          <IncidentForm />
        </Card>
      </div>
    </>
  );
}
