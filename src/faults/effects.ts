import type { FaultEffect } from '../contract/faults.js';
import type { Effect } from './effect.js';
import { error } from './effects/error.js';
import { fail } from './effects/fail.js';
import { stall } from './effects/stall.js';

export const EFFECTS: { [Spec in FaultEffect as Spec['type']]: Effect<Spec> } = { error, fail, stall };

export function effectOf(spec: FaultEffect): Effect<FaultEffect> {
  return EFFECTS[spec.type];
}
