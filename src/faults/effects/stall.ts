import type { StallEffect } from '../../contract/faults.js';
import type { Effect } from '../effect.js';

export const stall: Effect<StallEffect> = {
  schema: (z) => z.strictObject({ type: z.literal('stall'), polls: z.int().min(1).optional() }),

  misfit: (_spec, actions) =>
    actions.some(({ mode }) => mode === 'operation')
      ? undefined
      : 'it starts no operation. Match the call that starts the operation, not its polls',

  needsChange: true,

  apply: ({ polls }, call, ruleId) => call.proceed({ hold: { owner: ruleId, target: call.resource, polls } }),
};
