import type { Pace } from '../contract/clock.js';

/** Where a sandbox that starts under the manual pace starts. */
const MANUAL_START = Date.UTC(2026, 0, 1);

/** The last time that RFC 3339 can write, less a century of room for what is scheduled from it. */
export const LATEST_TIME = Date.UTC(9900, 0, 1);

/** Simulated time, in milliseconds since the epoch. This is the only code that reads the wall clock. */
export class Clock {
  readonly #base: number;
  readonly #anchor = performance.now();

  constructor(
    readonly pace: Pace,
    readonly speed: number,
    now: number = pace === 'manual' ? MANUAL_START : Date.now(),
  ) {
    this.#base = now;
  }

  /** Simulated milliseconds per millisecond on the wall. */
  get rate(): number {
    return this.pace === 'manual' ? 0 : this.pace === 'instant' ? 1 : this.speed;
  }

  now(): number {
    return Math.min(LATEST_TIME, this.#base + Math.floor((performance.now() - this.#anchor) * this.rate));
  }
}
