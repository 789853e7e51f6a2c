import { request } from 'node:http';
import type { Sandbox } from '../../src/index.js';

export interface Reply {
  /** `whole`, or how the connection ended early. */
  end: 'whole' | 'ECONNRESET' | 'cut short';
  status?: number;
  text: string;
  body?: any;
}

/** A call on a connection of its own, which tells how the connection ended instead of throwing. */
export function rawCall(
  sandbox: Sandbox,
  method: string,
  path: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<Reply> {
  const headers = { 'x-dryfleet-sandbox': sandbox.name, 'content-type': 'application/json' };
  return new Promise((resolve) => {
    request(sandbox.url + path, { method, headers, agent: false, signal }, (response) => {
      let text = '';
      const status = response.statusCode;
      response.setEncoding('utf8').on('data', (chunk) => (text += chunk));
      response.on('end', () => resolve({ end: 'whole', status, text, body: JSON.parse(text) }));
      response.on('error', () => resolve({ end: 'cut short', status, text }));
    })
      .on('error', (error: any) => resolve({ end: error.code, text: '' }))
      .end(body === undefined ? undefined : JSON.stringify(body));
  });
}

/** Resolves once the sandbox's first rule has fired this often. */
export async function fired(sandbox: Sandbox, times = 1): Promise<void> {
  while (((await sandbox.faults.list())[0]?.fired ?? 0) < times);
}

export async function hasSettled(promise: Promise<unknown>): Promise<boolean> {
  return Promise.race([
    promise.then(() => true),
    new Promise<boolean>((resolve) => setImmediate(resolve, false)),
  ]);
}
