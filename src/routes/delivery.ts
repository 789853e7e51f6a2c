import type { Socket } from 'node:net';
import type { FastifyReply } from 'fastify';
import type { Outcome } from '../faults/effect.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { JSON_TYPE, send } from './http.js';
import type { Exchange, HttpResponse } from './wire.js';

/** Sends an answer that a fault makes late, absent or half-written. */
export async function deliverBadly(
  reply: FastifyReply,
  sandbox: Sandbox,
  exchange: Exchange,
  outcome: Outcome,
): Promise<FastifyReply> {
  const { socket } = reply.request.raw;
  if (!socket.destroyed) await sandbox.waits.for(outcome, socket);
  const cut = outcome.delivery?.cut;
  if (cut === undefined) return send(reply, exchange.encode(outcome));
  reply.hijack();
  if (cut === 'before') resetConnection(socket);
  else sendHalf(reply, exchange.encode(outcome));
  return reply;
}

/** A TCP reset, which is what clients' retry rules look for. A TLS socket can only be closed. */
export function resetConnection(socket: Socket): void {
  try {
    socket.resetAndDestroy();
  } catch {
    socket.destroy();
  }
}

/** Promises the whole body, and closes in good order: a reset could overtake the half that was sent. */
function sendHalf({ raw, request }: FastifyReply, { status, headers, body }: HttpResponse): void {
  const bytes = Buffer.from(body);
  raw.writeHead(status, { 'content-type': JSON_TYPE, ...headers, 'content-length': bytes.length || 1 });
  raw.flushHeaders();
  raw.write(bytes.subarray(0, bytes.length >> 1), () => request.raw.socket.destroySoon());
}
