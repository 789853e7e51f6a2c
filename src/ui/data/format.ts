import type { RecordedEvent } from '../../contract/history.js';

export function lastPart(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

/** `services/web` for `projects/p/locations/l/services/web`. */
export function shortName(name: string): string {
  return name.split('/').slice(-2).join('/');
}

export function number(value: number): string {
  return value.toLocaleString('en-US', { maximumFractionDigits: 2 });
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${number(count)} ${count === 1 ? noun : nouns}`;
}

/** In UTC, like every time on the pages. */
export function timeOfDay(time: string | number): string {
  return new Date(time).toISOString().slice(11, 19);
}

export function duration(seconds: number): string {
  const [size, unit] = UNITS.find(([size]) => seconds >= size) ?? [1, 's'];
  return `${Math.floor(seconds / size)} ${unit}`;
}

const UNITS = [
  [86_400, 'd'],
  [3600, 'h'],
  [60, 'min'],
] as const;

/** `Creating without retries` for `CREATING_WITHOUT_RETRIES`. */
export function words(constant: string): string {
  return constant.charAt(0) + constant.slice(1).toLowerCase().replaceAll('_', ' ');
}

/** `target=3 running=2`. */
export function settingsText(settings: RecordedEvent['detail'] = {}): string {
  return Object.entries(settings)
    .map(([name, value]) => (name === 'message' ? '' : `${name}=`) + String(value))
    .join('  ');
}

/** The class that gives the nth revision, version or line its colour. */
export function seriesClass(index: number): string {
  return `series-${index % 4}`;
}
