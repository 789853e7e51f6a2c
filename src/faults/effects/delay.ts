import type { DelayEffect } from '../../contract/faults.js';
import type { Effect } from '../effect.js';

const DAY_MS = 86_400_000;

export const delay: Effect<DelayEffect> = {
  schema: (z) => z.strictObject({ type: z.literal('delay'), ms: z.number().min(0).max(DAY_MS) }),

  // On the wall at every pace, because that is the clock that a client's timeout follows.
  apply: ({ ms }, call) => ({ ...call.proceed(), delivery: { waitMs: ms } }),
};
