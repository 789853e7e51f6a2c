import type { Server } from 'node:http';
import Fastify, { type FastifyHttpOptions, type FastifyInstance } from 'fastify';

/**
 * A Fastify app that compiles no schemas. Requests are checked lazily against the shape tables instead:
 * compiling schemas for every route would cost about a second at start-up, and Ajv is left out of the bundle.
 */
export function bareApp(options: FastifyHttpOptions<Server>): FastifyInstance {
  const compilersFactory = {
    buildValidator: () => () => () => true,
    buildSerializer: () => () => (data: unknown) => JSON.stringify(data),
  } as unknown as NonNullable<FastifyHttpOptions<Server>['schemaController']>['compilersFactory'];
  return Fastify({ ...options, schemaController: { compilersFactory } });
}
