export const PACES = ['instant', 'realistic', 'manual'] as const;

/**
 * - `instant`: a change has settled by the next request.
 * - `realistic`: cloud-like durations on the wall clock, divided by the speed.
 * - `manual`: the same durations, but time moves only on `advance`.
 */
export type Pace = (typeof PACES)[number];

export interface ClockState {
  pace: Pace;
  speed: number;
  /** An RFC 3339 time. */
  now: string;
}
