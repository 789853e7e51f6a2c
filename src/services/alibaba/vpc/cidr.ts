/** A block of IPv4 addresses, as numbers. */
interface Block {
  readonly first: number;
  readonly size: number;
  readonly maskLength: number;
}

export function parseCidr(text: string): Block | undefined {
  const parts = /^(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})\/(\d{1,2})$/.exec(text)?.slice(1).map(Number);
  const maskLength = parts?.pop() ?? Infinity;
  if (!parts || maskLength > 32 || parts.some((octet) => octet > 255)) return undefined;
  const size = 2 ** (32 - maskLength);
  const address = parts.reduce((sum, octet) => sum * 256 + octet);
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
  const address = (parseCidr(cidr)?.first ?? 0) + 1 + (index % usableAddresses(cidr));
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.');
}
