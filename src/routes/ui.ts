import type { FastifyInstance } from 'fastify';
import { CONTROL_PREFIX } from '../contract/protocol.js';

const PATHS = ['ui', 'ui/', 'docs', 'docs/', 'ui/:file'];

/** Serves the dashboard and the API browser. They hold no data, so they need no control token. */
export function uiRoutes(app: FastifyInstance): void {
  for (const path of PATHS) {
    app.get<{ Params: { file?: string } }>(`${CONTROL_PREFIX}/${path}`, async ({ params }, reply) => {
      const { uiFile } = await import('./ui-files.js');
      const { headers, body } = await uiFile(params.file);
      return reply.headers(headers).send(body);
    });
  }
}
