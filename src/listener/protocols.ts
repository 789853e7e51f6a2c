import type { Protocol } from './listener.js';

/** What the port speaks besides HTTP/1. Each is loaded when its first client connects. */
export const PROTOCOLS: readonly Protocol[] = [
  // A handshake record. The alicloud provider has no variable that switches HTTPS off.
  { opening: Buffer.from([0x16]), load: async (accept) => (await import('./tls.js')).tlsHandler(accept) },
];
