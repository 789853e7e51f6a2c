import type { FastifyInstance } from 'fastify';
import { dispatch } from '../sandbox/dispatch.js';
import type { Sandboxes } from '../sandbox/sandboxes.js';
import { deliverBadly } from './delivery.js';
import { sandboxName, send, toHttpRequest } from './http.js';
import { wireFor } from './wires.js';

/** Serves every cloud API: decode, choose the sandbox, dispatch, encode. */
export function cloudRoutes(app: FastifyInstance, sandboxes: Sandboxes): void {
  app.all('/*', async (raw, reply) => {
    const request = toHttpRequest(raw);
    const exchange = await wireFor(request).decode(request);
    const sandbox = sandboxes.open(sandboxName(request, exchange.credential));
    const outcome = await dispatch(sandbox, exchange.call);
    return outcome.delivery
      ? deliverBadly(reply, sandbox, exchange, outcome)
      : send(reply, exchange.encode(outcome));
  });
}
