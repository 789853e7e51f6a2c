import type { StallEffect } from '../../contract/faults.js';
import type { Effect } from '../effect.js';

export const stall: Effect<StallEffect> = {
  schema: (z) =>
    z.strictObject({
      type: z.literal('stall'),
      polls: z.int().min(1).optional(),
      seconds: z.number().positive().max(1e9).optional(),
    }),

  misfit: (_spec, actions) =>
    actions.some(({ mode }) => mode === 'operation')
      ? undefined
      : 'it starts no operation. Match the call that starts the operation, not its polls',

  needsChange: true,

  apply: ({ polls, seconds }, call, { id }) =>
    call.proceed({ hold: { owner: id, target: call.resource, polls, seconds } }),
};
