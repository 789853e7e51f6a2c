import type { FastifyInstance, RouteHandlerMethod, RouteShorthandOptions } from 'fastify';
import { CONTROL_PREFIX } from '../contract/protocol.js';
import { dispatch } from '../sandbox/dispatch.js';
import type { Sandboxes } from '../sandbox/sandboxes.js';
import { LIMITS } from '../util/limits.js';
import { deliverBadly } from './delivery.js';
import { UPLOAD_PREFIXES } from './google/media.js';
import { sandboxName, send, toHttpRequest } from './http.js';
import { isVisit } from './ui.js';
import { wireFor } from './wires.js';

const UPLOAD: RouteShorthandOptions = {
  bodyLimit: LIMITS.uploadBytes,
  // Fastify refuses a content type that is not well formed, as gcloud's is. The wire reads the one that was sent.
  onRequest(request, _reply, done) {
    request.headers = { 'content-type': 'application/octet-stream' };
    done();
  },
};

/** Serves every cloud API: decode, choose the sandbox, dispatch, encode. */
export function cloudRoutes(app: FastifyInstance, sandboxes: Sandboxes): void {
  const serve: RouteHandlerMethod = async (raw, reply) => {
    const request = toHttpRequest(raw);
    if (isVisit(request)) return reply.redirect(`${CONTROL_PREFIX}/ui`);
    const exchange = await wireFor(request).decode(request);
    const sandbox = sandboxes.open(sandboxName(request, exchange.credential));
    const outcome = await dispatch(sandbox, exchange.call);
    return outcome.delivery
      ? deliverBadly(reply, sandbox, exchange, outcome)
      : send(reply, exchange.encode(outcome));
  };
  app.all('/*', serve);
  app.post('/batch/compute/:version', async (raw, reply) =>
    (await import('./google/batch.js')).serveBatch(toHttpRequest(raw), reply, sandboxes),
  );
  for (const prefix of UPLOAD_PREFIXES) app.all(`${prefix}*`, UPLOAD, serve);
}
