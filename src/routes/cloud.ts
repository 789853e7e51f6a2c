import type {
  FastifyInstance,
  FastifyReply,
  FastifyRequest,
  RouteHandlerMethod,
  RouteShorthandOptions,
} from 'fastify';
import { CONTROL_PREFIX } from '../contract/protocol.js';
import { dispatch } from '../sandbox/dispatch.js';
import type { Sandboxes } from '../sandbox/sandboxes.js';
import { LIMITS } from '../util/limits.js';
import { deliverBadly } from './delivery.js';
import { UPLOAD_PREFIXES } from './google/media.js';
import { JSON_TYPE, sandboxName, toHttpRequest } from './http.js';
import type { HttpResponse } from './wire.js';
import { isVisit } from './ui.js';
import { wireFor } from './wires.js';

/** Taken now, so that a test which fakes timers later does not stop an emulator in its process. */
const nextTurn = setImmediate;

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
  const answer = async (raw: FastifyRequest, reply: FastifyReply): Promise<void> => {
    const request = toHttpRequest(raw);
    if (isVisit(request)) {
      await reply.redirect(`${CONTROL_PREFIX}/ui`);
      return;
    }
    const exchange = await wireFor(request).decode(request);
    const sandbox = sandboxes.open(sandboxName(request, exchange.credential));
    const outcome = await dispatch(sandbox, exchange.call);
    if (outcome.delivery) {
      await deliverBadly(reply, sandbox, exchange, outcome);
      return;
    }
    // The answers to calls that arrived together leave together, so a busy client is woken once and not for each.
    await new Promise((resolve) => nextTurn(resolve));
    sendDirectly(reply, exchange.encode(outcome));
  };
  // Fastify is not given the promise, since it would then watch every response to its end.
  const serve: RouteHandlerMethod = (raw, reply) => {
    answer(raw, reply).catch((error: unknown) => void reply.send(error));
  };
  app.all('/*', serve);
  app.post('/batch/compute/:version', async (raw, reply) =>
    (await import('./google/batch.js')).serveBatch(toHttpRequest(raw), reply, sandboxes),
  );
  for (const prefix of UPLOAD_PREFIXES) {
    app.route({ ...UPLOAD, method: ['POST', 'PUT'], url: `${prefix}*`, handler: serve });
  }
}

/** Skips Fastify's serializers and hooks, none of which is in use, on the path that every cloud call takes. */
function sendDirectly(reply: FastifyReply, { status, headers, body }: HttpResponse): void {
  const length = Buffer.byteLength(body);
  reply.raw.writeHead(status, { 'content-type': JSON_TYPE, ...headers, 'content-length': length }).end(body);
}
