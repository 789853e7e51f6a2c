import type { core, ZodType } from 'zod';
import { clip } from './text.js';

/** Checks what a user sent against a schema, and throws `refusal` of a message that says where it is wrong. */
export function parseInput<T>(schema: ZodType<T>, input: unknown, refusal: (problem: string) => Error): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw refusal(result.error.issues.slice(0, 5).map(describe).join('; '));
}

function describe({ path, message }: core.$ZodIssue): string {
  return clip(path.length > 0 ? `${path.join('.')}: ${message}` : message, 500);
}
