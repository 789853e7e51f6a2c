import type { FaultEffect } from '../contract/faults.js';
import { DURATION_EXAMPLES, parseDuration } from '../util/duration.js';
import { own } from '../util/json.js';
import { didYouMean } from '../util/nearest.js';
import { clip } from '../util/text.js';

interface Setting {
  readonly key: string;
  readonly expected: string;
  readonly optional?: true;
  readonly read: (text: string) => number | string | undefined;
}

const whole = (text: string): number | undefined => (/^\d+$/.test(text) ? Number(text) : undefined);
const status: Setting = { key: 'httpStatus', expected: 'an HTTP status such as 503', read: whole };

/** The one setting that `TYPE:VALUE` gives to each effect. */
const MAIN_SETTINGS: Record<FaultEffect['type'], Setting | null> = {
  error: status,
  delay: { key: 'ms', expected: 'a duration such as 500ms or 2s', read: (text) => parseDuration(text, 'ms') },
  hang: null,
  reset: null,
  truncate: null,
  'lost-response': { ...status, optional: true },
  throttle: { key: 'perMinute', expected: 'a number of calls a minute', read: whole },
  'stale-read': { key: 'seconds', expected: DURATION_EXAMPLES, read: (text) => parseDuration(text) },
  fail: {
    key: 'reason',
    expected: 'a reason such as image-not-found',
    read: (text) => text || undefined,
    optional: true,
  },
  stall: { key: 'polls', expected: 'a number of polls', read: whole, optional: true },
};

export const EFFECT_TYPES = Object.keys(MAIN_SETTINGS);

/** Reads `TYPE` or `TYPE:VALUE`, such as `error:503`. Ranges and missing settings are for the rule's schema to check. */
export function parseEffect(text: string): FaultEffect {
  const [type = '', value] = text.trim().split(/:(.*)/s);
  const setting = own(MAIN_SETTINGS, type);
  if (setting === undefined) {
    const guess = /^[45]\d\d$/.test(type) ? ` Did you mean "error:${type}"?` : didYouMean(type, EFFECT_TYPES);
    throw new Error(`There is no effect "${clip(type)}".${guess} There are: ${EFFECT_TYPES.join(', ')}.`);
  }
  if (value === undefined) return { type } as FaultEffect;
  const read = setting?.read(value);
  if (!setting || read === undefined) {
    throw new Error(`"${clip(text)}": ${type} takes ${setting?.expected ?? 'no value'}.`);
  }
  return { type, [setting.key]: read } as FaultEffect;
}

/** As `parseEffect`, where no default stands in for a value that the effect needs. */
export function parseWholeEffect(text: string): FaultEffect {
  const effect = parseEffect(text);
  const setting = MAIN_SETTINGS[effect.type];
  if (!setting || setting.optional || setting.key in effect) return effect;
  throw new Error(`Write ${effect.type}:VALUE, where the value is ${setting.expected}.`);
}

/** The inverse of `parseEffect`. */
export function effectSyntax(effect: FaultEffect): string {
  const key = MAIN_SETTINGS[effect.type]?.key;
  const value = Object.entries(effect).find(([name]) => name === key)?.[1] as string | number | undefined;
  return value === undefined ? effect.type : `${effect.type}:${value}`;
}
