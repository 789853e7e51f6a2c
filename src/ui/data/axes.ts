import { DAY_MS } from '../../util/duration.js';

const SECONDS = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];

/** The least of 1, 2, 5, 10, 20… that is at least this. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power;
}

function multiples(step: number, from: number, to: number): number[] {
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** Round whole numbers from 0 to above the peak. */
export function countTicks(peak: number): number[] {
  const step = roundStep(peak / 4);
  return multiples(step, 0, peak + step);
}

/** Round times between two, at most `count` and one. */
export function timeTicks(start: number, end: number, count: number): number[] {
  const least = (end - start) / Math.max(1, count);
  const step = SECONDS.map((seconds) => seconds * 1000).find((ms) => ms >= least);
  return multiples(step ?? roundStep(least / DAY_MS) * DAY_MS, start, end);
}
