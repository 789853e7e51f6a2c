import type { FaultEffect } from '../contract/faults.js';
import type { Effect } from './effect.js';
import { delay } from './effects/delay.js';
import { error } from './effects/error.js';
import { fail } from './effects/fail.js';
import { hang } from './effects/hang.js';
import { lostResponse } from './effects/lost-response.js';
import { reset } from './effects/reset.js';
import { staleRead } from './effects/stale-read.js';
import { stall } from './effects/stall.js';
import { throttle } from './effects/throttle.js';
import { truncate } from './effects/truncate.js';

export const EFFECTS: { [Spec in FaultEffect as Spec['type']]: Effect<Spec> } = {
  error,
  delay,
  hang,
  reset,
  truncate,
  'lost-response': lostResponse,
  throttle,
  'stale-read': staleRead,
  fail,
  stall,
};

export function effectOf(spec: FaultEffect): Effect<FaultEffect> {
  return EFFECTS[spec.type];
}
