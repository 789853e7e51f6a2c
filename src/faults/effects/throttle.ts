import type { ThrottleEffect } from '../../contract/faults.js';
import { ApiError } from '../../services/api-error.js';
import { apiOf } from '../../services/apis.js';
import type { Effect } from '../effect.js';

const MINUTE_MS = 60_000;

/** Like Google's rate quotas, the allowance is filled again all at once, not call by call. */
export const throttle: Effect<ThrottleEffect> = {
  schema: (z) => z.strictObject({ type: z.literal('throttle'), perMinute: z.int().min(0) }),

  apply({ perMinute }, { world, action, resource }, rule) {
    const { now } = world;
    if (!rule.window || now < rule.window.start || now >= rule.window.start + MINUTE_MS) {
      rule.window = { start: now, calls: 0 };
    }
    if (rule.window.calls < perMinute) {
      rule.window.calls++;
      return undefined;
    }
    const error = apiOf(action)?.rateLimited?.(world, { action, resource, perMinute });
    return { error: error ?? new ApiError(429, undefined, ''), changed: false };
  },
};
