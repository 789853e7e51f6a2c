import { isObject } from '../../util/json.js';

const REDACTED = '[redacted]';

/** The parameters and fields, of all products, that hold a key, a token or a password. */
const SECRETS = [
  'AccessKeyId',
  'AccessKeySecret',
  'ClientSecret',
  'ExistingCaKey',
  'ExistingRootCaKey',
  'KialiArmsAuthTokens',
  'Kubeconfig',
  'OssAkSecret',
  'PrometheusToken',
  'SecurityToken',
];
const NAMES = new Set(SECRETS);
const IN_JSON_TEXT = new RegExp(`"(${SECRETS.join('|')})"`, 'i');

/** A copy without secrets, those inside JSON text included. What holds none is returned as it is. */
export function redact(value: unknown): unknown {
  return holdsSecret(value) ? withoutSecrets(value) : value;
}

function holdsSecret(value: unknown): boolean {
  if (typeof value === 'string') return IN_JSON_TEXT.test(value);
  if (Array.isArray(value)) return value.some(holdsSecret);
  if (isObject(value)) for (const key in value) if (NAMES.has(key) || holdsSecret(value[key])) return true;
  return false;
}

function withoutSecrets(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(redact);
  if (!isObject(value)) return REDACTED;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, NAMES.has(key) ? REDACTED : redact(member)]),
  );
}
