import * as z from 'zod';
import { INCIDENT_TYPES } from '../../contract/world.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { ApiError } from '../../services/api-error.js';
import type { WorldControls } from '../../services/api.js';
import { loadAllApis } from '../../services/apis.js';
import type { World } from '../../services/world.js';
import { clip } from '../../util/text.js';
import { withBody, type Endpoint } from './endpoint.js';

const name = z.string().min(1).max(1000);
const amount = z.number().min(0).max(1e15);
const limit = z.int().min(0).nullable();

export const worldEndpoints: Endpoint[] = [
  withBody({
    route: 'PUT /world/load',
    summary: 'Set the total demand on a group or an application',
    body: z.strictObject({
      resource: name,
      cpu: amount.optional(),
      loadBalancing: amount.optional(),
      metrics: z.record(name, amount).optional(),
    }),
    handle: ({ sandbox, body }) =>
      change(sandbox, `group or application "${clip(body.resource)}"`, (api, world) =>
        api.load?.(world, body),
      ),
  }),
  withBody({
    route: 'PUT /world/capacity',
    summary: "Limit a zone's VMs or a region's CPUs; null lifts the limit",
    body: z.union(
      [z.strictObject({ zone: name, instances: limit }), z.strictObject({ region: name, cpus: limit })],
      'expected {zone, instances} or {region, cpus}, with a whole number or null',
    ),
    handle({ sandbox, body }) {
      const place = 'zone' in body ? `zone "${clip(body.zone)}"` : `region "${clip(body.region)}"`;
      return change(sandbox, place, (api, world) => api.capacity?.(world, body));
    },
  }),
  withBody({
    route: 'POST /world/incidents',
    summary: "Make something happen to a resource behind the client's back",
    body: z.strictObject({ resource: name, type: z.enum(INCIDENT_TYPES) }),
    handle: ({ sandbox, body }) =>
      change(sandbox, `resource "${clip(body.resource)}" that can be ${body.type}`, (api, world) =>
        api.incident?.(world, body),
      ),
  }),
];

/** Offers a change to each API in turn, until one knows what it is about. */
async function change(
  sandbox: Sandbox,
  subject: string,
  apply: (controls: WorldControls, world: World) => boolean | undefined,
): Promise<void> {
  const apis = await loadAllApis();
  const world = sandbox.settled();
  const applied = world.store.transact(() => apis.some(({ controls }) => controls && apply(controls, world)));
  if (!applied) throw new ApiError(404, undefined, `There is no ${subject}.`);
}
