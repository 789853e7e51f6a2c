import { formatIp, ipNumber } from '../../../util/ipv4.js';

/** A block of IPv4 addresses, as numbers. */
interface Block {
  readonly first: number;
  readonly size: number;
  readonly maskLength: number;
}

export function parseCidr(text: string): Block | undefined {
  const [, dotted, bits] = /^(\d{1,3}(?:\.\d{1,3}){3})\/(\d{1,2})$/.exec(text) ?? [];
  const maskLength = Number(bits);
  if (!dotted || maskLength > 32 || dotted.split('.').some((octet) => Number(octet) > 255)) return undefined;
  const size = 2 ** (32 - maskLength);
  const address = ipNumber(dotted);
  return { first: address - (address % size), size, maskLength };
}

export function contains(outer: string, inner: string): boolean {
  const [a, b] = [parseCidr(outer), parseCidr(inner)];
  return a !== undefined && b !== undefined && a.first <= b.first && b.first + b.size <= a.first + a.size;
}

/** Two blocks overlap only by one holding the other. */
export function overlap(a: string, b: string): boolean {
  return contains(a, b) || contains(b, a);
}

/** A vSwitch keeps its first address and its last three for itself. */
export function usableAddresses(cidr: string): number {
  return (parseCidr(cidr)?.size ?? 4) - 4;
}

/** The usable address with this number, counting round. */
export function addressIn(cidr: string, index: number): string {
  return formatIp((parseCidr(cidr)?.first ?? 0) + 1 + (index % usableAddresses(cidr)));
}
