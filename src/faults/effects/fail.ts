import type { FailEffect } from '../../contract/faults.js';
import type { Effect } from '../effect.js';

export const fail: Effect<FailEffect> = {
  schema: (z) => z.strictObject({ type: z.literal('fail'), reason: z.string().max(200).optional() }),

  misfit({ reason }, actions) {
    const reasons = new Set(actions.flatMap((action) => action.failures ?? []));
    if (reasons.size === 0) return 'it starts no reconciliation that can fail';
    if (reason === undefined || reasons.has(reason)) return undefined;
    return `it has no reason "${reason}". Its reasons are: ${[...reasons].join(', ')}`;
  },

  needsChange: true,

  apply: ({ reason }, call) => call.proceed({ failure: reason ?? call.action.failures?.[0] }),
};
