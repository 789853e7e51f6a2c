import * as z from 'zod';
import { loadSnapshot, saveSnapshot } from '../../sandbox/snapshot.js';
import { loadAllApis } from '../../services/apis.js';
import { policyOf } from '../../services/google/iam/policies.js';
import { withBody, type Endpoint } from './endpoint.js';

export const stateEndpoints: Endpoint[] = [
  {
    route: 'POST /reset',
    summary: 'Go back to the state at start: resources, pending work, faults, clock and journal',
    handle: ({ sandbox }) => sandbox.reset(),
  },
  {
    route: 'GET /state',
    summary: 'Save the whole sandbox, pending work included',
    handle: ({ sandbox }) => saveSnapshot(sandbox),
  },
  withBody({
    route: 'PUT /state',
    summary: 'Replace the sandbox with a saved one',
    body: z.looseObject({ format: z.int() }),
    handle: ({ sandbox, body }) => loadSnapshot(sandbox, body),
  }),
  {
    route: 'GET /resources',
    summary: 'List the resources of every API, with whether each is ready',
    async handle({ sandbox }) {
      const apis = await loadAllApis();
      const world = sandbox.settled();
      const resources = apis.flatMap((api) =>
        Array.from(api.resources(world), (each) => ({ ...each, policy: policyOf(world, api.id, each.name) })),
      );
      return { resources };
    },
  },
];
