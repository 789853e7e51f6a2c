import type { DelayEffect } from '../../contract/faults.js';
import { DAY_MS } from '../../util/duration.js';
import type { Effect } from '../effect.js';

export const delay: Effect<DelayEffect> = {
  schema: (z) => z.strictObject({ type: z.literal('delay'), ms: z.number().min(0).max(DAY_MS) }),

  // On the wall at every pace, because that is the clock that a client's timeout follows.
  apply: ({ ms }, call) => ({ ...call.proceed(), delivery: { waitMs: ms } }),
};
