import { PACES, type Pace } from '../contract/clock.js';
import type { FaultRule } from '../contract/faults.js';
import type { EmulatorOptions } from '../contract/options.js';
import type { Tables } from '../store/store.js';
import type { TimedChange } from './timeline.js';

export const MAX_SPEED = 1_000_000;

/** What every new sandbox of a server starts with. */
export interface SandboxSettings {
  readonly pace: Pace;
  readonly speed: number;
  readonly seed: string;
  readonly lenient: boolean;
  readonly enforceSecretAccess: boolean;
  /** From a scenario. Records are never mutated, so all sandboxes share those of `tables`. */
  readonly start?: {
    readonly tables: Tables;
    readonly faults: readonly FaultRule[];
    readonly timeline: readonly TimedChange[];
  };
}

/** Fills in the defaults. Throws a `RangeError` for a value that no type checker kept out. */
export function settingsFrom(options: EmulatorOptions): SandboxSettings {
  const { pace = 'instant', speed = 1, seed = 0, lenient = false, enforceSecretAccess = false } = options;
  if (!PACES.includes(pace)) throw new RangeError(`pace must be one of: ${PACES.join(', ')}.`);
  if (!Number.isFinite(speed) || speed <= 0 || speed > MAX_SPEED) {
    throw new RangeError(`speed must be a number above 0 and at most ${MAX_SPEED}.`);
  }
  return { pace, speed, seed: String(seed), lenient, enforceSecretAccess };
}
