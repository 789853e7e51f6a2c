import { isIPv4 } from 'node:net';
import { createSecureContext, TLSSocket, type SecureContext } from 'node:tls';
import { issueCertificate, privateKeyPem } from '../util/certificate.js';
import { DAY_MS } from '../util/duration.js';
import { localAuthority, newKey, type Authority } from './authority.js';
import type { ConnectionHandler } from './listener.js';

const LIFETIME_DAYS = 365;
const MAX_CONTEXTS = 100;

/** Ends TLS with a certificate for the name or the address that the client called, and passes on what is inside. */
export function tlsHandler(accept: ConnectionHandler): ConnectionHandler {
  const contexts = new Map<string, SecureContext>();
  return (socket) => {
    // Read each time: if its folder has been cleaned away, new clients trust a new authority.
    const authority = localAuthority();
    const contextFor = (host: string | Buffer): SecureContext => {
      const key = `${authority.certificate} ${host.toString('hex')}`;
      const context = contexts.get(key) ?? newContext(authority, host);
      if (contexts.size >= MAX_CONTEXTS) contexts.clear();
      contexts.set(key, context);
      return context;
    };
    accept(
      new TLSSocket(socket, {
        isServer: true,
        secureContext: contextFor(addressBytes(socket.localAddress ?? '127.0.0.1')),
        SNICallback: (name, done) => done(null, contextFor(name)),
      }),
    );
  };
}

function newContext(issuer: Authority, host: string | Buffer): SecureContext {
  const subject = { name: 'dryfleet', key: newKey() };
  const from = Date.now() - DAY_MS;
  // Through a container's published port, a client calls loopback and arrives at another address.
  const hosts = [host, 'localhost', addressBytes('127.0.0.1'), addressBytes('::1')];
  const cert = issueCertificate({ subject, issuer, hosts, from, until: from + LIFETIME_DAYS * DAY_MS });
  return createSecureContext({ key: privateKeyPem(subject), cert });
}

function addressBytes(address: string): Buffer {
  const plain = address.replace(/^::ffff:(?=.*\.)|%.*/g, '');
  if (isIPv4(plain)) return Buffer.from(plain.split('.').map(Number));
  const [left = '', right = ''] = plain
    .split('::')
    .map((half) => half.replace(/(\w+):?/g, (_, group: string) => group.padStart(4, '0')));
  return Buffer.from(left + right.padStart(32 - left.length, '0'), 'hex');
}
