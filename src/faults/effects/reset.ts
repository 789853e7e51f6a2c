import type { ResetEffect } from '../../contract/faults.js';
import type { Effect } from '../effect.js';

export const reset: Effect<ResetEffect> = {
  schema: (z) => z.strictObject({ type: z.literal('reset') }),

  apply: () => ({ changed: false, delivery: { cut: 'before' } }),
};
