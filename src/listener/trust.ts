import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { localAuthority, writeOnce } from './authority.js';

/** Where Linux distributions and macOS keep their roots. */
const SYSTEM_ROOTS = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/**
 * A file for `SSL_CERT_FILE`. That variable replaces a program's roots, so the file holds the user's own, or
 * else the system's, as well as the local authority.
 */
export function trustFile(usersOwn: string | undefined): string {
  const { certificate, folder } = localAuthority();
  const source = [usersOwn, ...SYSTEM_ROOTS].find((file) => file && existsSync(file));
  const roots = source
    ? readFileSync(source, 'utf8')
    : process.getBuiltinModule('node:tls').rootCertificates.join('\n');
  if (source && roots.includes(certificate)) return source;
  const bundle = `${roots}\n${certificate}`;
  const file = join(folder, `trust-${createHash('sha256').update(bundle).digest('hex').slice(0, 16)}.pem`);
  if (!existsSync(file)) writeOnce(file, bundle);
  return file;
}
