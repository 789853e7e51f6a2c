import type { AddressInfo } from 'node:net';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { EmulatorOptions } from './contract/options.js';
import { bareApp } from './routes/app.js';
import { cloudRoutes } from './routes/cloud.js';
import { controlRoutes } from './routes/control/routes.js';
import { refusalFor, send, toHttpRequest } from './routes/http.js';
import { refuseMalformed } from './routes/malformed.js';
import { refuseTunnel } from './routes/tunnel.js';
import { wireFor } from './routes/wires.js';
import { Sandboxes } from './sandbox/sandboxes.js';
import { settingsFrom } from './sandbox/settings.js';
import { ApiError } from './services/api-error.js';
import { LIMITS } from './util/limits.js';
import { clip } from './util/text.js';

export interface RunningServer {
  readonly url: string;
  close(): Promise<void>;
}

export async function startServer(options: EmulatorOptions): Promise<RunningServer> {
  const { host = '127.0.0.1', port = 0 } = options;
  const app = buildApp(new Sandboxes(settingsFrom(options)));
  await app.listen({ host, port });
  const bound = (app.server.address() as AddressInfo).port;
  return { url: `http://${host.includes(':') ? `[${host}]` : host}:${bound}`, close: () => app.close() };
}

function buildApp(sandboxes: Sandboxes): FastifyInstance {
  const app = bareApp({
    http: { maxHeaderSize: LIMITS.headerBytes },
    bodyLimit: LIMITS.jsonBodyBytes,
    routerOptions: { maxParamLength: LIMITS.headerBytes, querystringParser: () => ({}) },
    forceCloseConnections: true,
    // A client that has the emulator as its proxy sends the whole URL. gcloud's host is not one that `URL` can parse.
    rewriteUrl: ({ url = '/' }) => (url.startsWith('/') ? url : url.replace(/^https?:\/\/[^/?]*\/?/i, '/')),
    frameworkErrors: (error, request, reply) => void refuse(error, request, reply),
    clientErrorHandler: refuseMalformed,
  });

  // Each wire reads the bytes in its own way, whatever the content type claims.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  app.setErrorHandler(refuse);
  app.setNotFoundHandler(({ method }) => {
    throw new ApiError(404, undefined, `The method ${clip(method)} is not served.`);
  });
  app.server.on('connect', (request, socket) => refuseTunnel(sandboxes, request, socket));
  app.addHook('preClose', (done) => {
    sandboxes.close();
    done();
  });

  controlRoutes(app, sandboxes);
  cloudRoutes(app, sandboxes);
  return app;
}

async function refuse(error: unknown, raw: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
  const request = toHttpRequest(raw);
  return send(reply, await wireFor(request).refuse(request, refusalFor(error, raw)));
}
