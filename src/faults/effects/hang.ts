import type { HangEffect } from '../../contract/faults.js';
import type { Effect } from '../effect.js';

export const hang: Effect<HangEffect> = {
  schema: (z) => z.strictObject({ type: z.literal('hang') }),

  apply: () => ({ changed: false, delivery: { waitMs: Infinity, cut: 'before' } }),
};
