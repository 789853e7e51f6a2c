import type { RecordedEvent } from '../../contract/history.js';

/** A value that holds from each of its points until the next. */
export interface Series {
  readonly name: string;
  /** A `metric` is not counted in instances, so it has a scale of its own. */
  readonly kind: 'actual' | 'recommended' | 'load' | 'metric';
  readonly points: readonly { readonly at: number; readonly value: number }[];
}

/** The types of event that tell of each size, and the part of their detail that has it. */
const SIZES = [
  {
    name: 'Actual size',
    kind: 'actual',
    from: { 'compute.group.size': 'running', 'sae.instances.changed': 'ready' },
  },
  {
    name: 'Recommended size',
    kind: 'recommended',
    from: { 'compute.autoscaler.recommended': 'size', 'sae.autoscaler.recommended': 'size' },
  },
] as const;

const LOAD_EVENTS = ['compute.group.load', 'sae.load.changed'];
const LOAD_NAMES = new Map([
  ['cpu', 'CPU load'],
  ['loadBalancing', 'Serving load'],
]);

/** Those that have any points. The events are oldest first. */
export function seriesIn(events: readonly RecordedEvent[]): Series[] {
  const sizes = SIZES.map(({ name, kind, from }): Series => {
    const keys = new Map(Object.entries(from));
    const told = events.filter(({ type }) => keys.has(type));
    return { name, kind, points: told.map((event) => pointOf(event, keys.get(event.type) ?? '')) };
  });
  const loads = events.filter(({ type }) => LOAD_EVENTS.includes(type));
  const signals = [...new Set(loads.flatMap(({ detail = {} }) => Object.keys(detail)))].map(
    (key): Series => ({
      name: LOAD_NAMES.get(key) ?? key,
      kind: LOAD_NAMES.has(key) ? 'load' : 'metric',
      points: loads.map((event) => pointOf(event, key)),
    }),
  );
  return [...sizes, ...signals].filter(({ points }) => points.length > 0);
}

/** Each load replaces the one before, so a signal that it leaves out has ended. */
function pointOf({ time, detail = {} }: RecordedEvent, key: string): Series['points'][number] {
  const value = detail[key];
  return { at: Date.parse(time), value: typeof value === 'number' ? value : 0 };
}

export function valueAt({ points }: Series, time: number): number | undefined {
  return points.findLast(({ at }) => at <= time)?.value;
}

export function peakOf(series: readonly Series[]): number {
  return Math.max(0, ...series.map(({ points }) => Math.max(...points.map(({ value }) => value))));
}
