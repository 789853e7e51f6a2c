/** A time as Google writes it: UTC, with microseconds. */
export function timestamp(milliseconds: number): string {
  return timestampOfMicros(BigInt(milliseconds) * 1000n);
}

export function timestampOfMicros(micros: bigint): string {
  const fraction = String(micros % 1000n).padStart(3, '0');
  return new Date(Number(micros / 1000n)).toISOString().replace('Z', `${fraction}Z`);
}
