import { ApiError } from '../../services/api-error.js';
import { clip } from '../../util/text.js';
import { clockEndpoints } from './clock.js';
import type { Endpoint } from './endpoint.js';
import { faultEndpoints } from './faults.js';
import { historyEndpoints } from './history.js';
import { stateEndpoints } from './state.js';
import { worldEndpoints } from './world.js';

const openApi = async (): Promise<typeof import('../openapi.js')> => import('../openapi.js');

const health: Endpoint = {
  route: 'GET /health',
  summary: 'Answers once the server is ready',
  handle: () => ({ status: 'ok' }),
};

/** The whole control API. */
export const ENDPOINTS: readonly Endpoint[] = [
  health,
  {
    route: 'GET /openapi.json',
    summary: 'The OpenAPI document of everything that is served',
    handle: async () => (await openApi()).wholeDocument(ENDPOINTS),
  },
  {
    route: 'GET /openapi/{file}',
    summary: 'The OpenAPI document of one API, such as run.json or control.json',
    async handle({ params: { file = '' } }) {
      const document = await (await openApi()).apiDocument(file.replace(/\.json$/, ''), ENDPOINTS);
      if (!document) throw new ApiError(404, undefined, `There is no API document "${clip(file)}".`);
      return document;
    },
  },
  ...stateEndpoints,
  ...clockEndpoints,
  ...faultEndpoints,
  ...historyEndpoints,
  ...worldEndpoints,
  {
    route: 'GET /sandboxes',
    summary: 'List the sandboxes',
    handle: ({ sandboxes }) => ({ sandboxes: sandboxes.names().map((name) => ({ name })) }),
  },
  {
    route: 'DELETE /sandboxes/{name}',
    summary: 'Drop a sandbox. It starts afresh if it is used again',
    async handle({ sandboxes, params: { name = '' } }) {
      if (!(await sandboxes.drop(name)))
        throw new ApiError(404, undefined, `There is no sandbox "${clip(name)}".`);
    },
  },
];
