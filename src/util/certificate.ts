import { createHash, createPublicKey, sign, type KeyObject } from 'node:crypto';
import * as der from './der.js';
import { pem } from './pem.js';

/** A name and its private key, which is P-256 or Ed25519. */
export interface Identity {
  readonly name: string;
  readonly key: KeyObject;
}

interface CertificateRequest {
  readonly subject: Identity;
  /** Without one, the certificate is a self-signed authority's. */
  readonly issuer?: Identity;
  /** A server's names, and its addresses as bytes. With an issuer and no hosts, the certificate is a client's. */
  readonly hosts?: readonly (string | Buffer)[];
  readonly from: number;
  readonly until: number;
}

const OID = {
  commonName: '2.5.4.3',
  ecdsaWithSha256: '1.2.840.10045.4.3.2',
  ed25519: '1.3.101.112',
  subjectKeyId: '2.5.29.14',
  keyUsage: '2.5.29.15',
  subjectAltName: '2.5.29.17',
  basicConstraints: '2.5.29.19',
  authorityKeyId: '2.5.29.35',
  extendedKeyUsage: '2.5.29.37',
  serverAuth: '1.3.6.1.5.5.7.3.1',
  clientAuth: '1.3.6.1.5.5.7.3.2',
};

const VERSION_3 = der.tagged(0xa0, der.integer(Buffer.from([2])));
const SIGNS_CERTIFICATES = der.bitString(Buffer.from([0x04]), 2);
const SIGNS_HANDSHAKES = der.bitString(Buffer.from([0x80]), 7);

/**
 * Writes an X.509 certificate as PEM. No library does it here because `sandbox.env()` is synchronous and must
 * be quick: those on WebCrypto are asynchronous, and node-forge signs only with RSA, whose keys are slow to make.
 */
export function issueCertificate(request: CertificateRequest): string {
  const { subject, issuer = subject, from, until } = request;
  const edwards = issuer.key.asymmetricKeyType === 'ed25519';
  const algorithm = der.sequence(der.objectId(edwards ? OID.ed25519 : OID.ecdsaWithSha256));
  const content = der.sequence(
    VERSION_3,
    der.integer(Buffer.concat([Buffer.from([1]), keyId(subject).subarray(0, 15)])),
    algorithm,
    nameOf(issuer),
    der.sequence(der.time(from), der.time(until)),
    nameOf(subject),
    publicKeyOf(subject),
    der.tagged(0xa3, der.sequence(...extensions(request))),
  );
  const signature = der.bitString(sign(edwards ? null : 'sha256', content, issuer.key));
  return pem('CERTIFICATE', der.sequence(content, algorithm, signature));
}

export function privateKeyPem({ key }: Identity): string {
  return key.export({ type: 'pkcs8', format: 'pem' }).toString();
}

function extensions({ subject, issuer, hosts }: CertificateRequest): Buffer[] {
  const common = [
    extension(OID.subjectKeyId, der.octetString(keyId(subject))),
    extension(OID.keyUsage, issuer ? SIGNS_HANDSHAKES : SIGNS_CERTIFICATES, der.TRUE),
    extension(OID.basicConstraints, issuer ? der.sequence() : der.sequence(der.TRUE), der.TRUE),
  ];
  if (!issuer) return common;
  const altName = (host: string | Buffer): Buffer =>
    der.tagged(typeof host === 'string' ? 0x82 : 0x87, Buffer.from(host));
  return [
    ...common,
    extension(OID.authorityKeyId, der.sequence(der.tagged(0x80, keyId(issuer)))),
    extension(OID.extendedKeyUsage, der.sequence(der.objectId(hosts ? OID.serverAuth : OID.clientAuth))),
    ...(hosts ? [extension(OID.subjectAltName, der.sequence(...hosts.map(altName)))] : []),
  ];
}

function extension(id: string, value: Buffer, ...critical: Buffer[]): Buffer {
  return der.sequence(der.objectId(id), ...critical, der.octetString(value));
}

function nameOf({ name }: Identity): Buffer {
  return der.sequence(der.set(der.sequence(der.objectId(OID.commonName), der.utf8String(name))));
}

function publicKeyOf({ key }: Identity): Buffer {
  return createPublicKey(key).export({ type: 'spki', format: 'der' });
}

function keyId(identity: Identity): Buffer {
  return createHash('sha256').update(publicKeyOf(identity)).digest().subarray(0, 20);
}
