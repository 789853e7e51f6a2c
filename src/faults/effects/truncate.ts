import type { TruncateEffect } from '../../contract/faults.js';
import type { Effect } from '../effect.js';

export const truncate: Effect<TruncateEffect> = {
  schema: (z) => z.strictObject({ type: z.literal('truncate') }),

  apply: (_spec, call) => ({ ...call.proceed(), delivery: { cut: 'midway' } }),
};
