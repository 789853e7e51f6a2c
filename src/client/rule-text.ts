import type { ActiveFault, FaultEffect } from '../contract/faults.js';

/** For example `error httpStatus=503`. */
export function effectText({ type, ...settings }: FaultEffect): string {
  return [type, ...Object.entries(settings).map(([name, value]) => `${name}=${JSON.stringify(value)}`)].join(
    ' ',
  );
}

/** One sentence for each rule that has not fired. */
export function neverFired(rules: readonly ActiveFault[]): string[] {
  return rules
    .filter(({ fired }) => fired === 0)
    .map(({ id, effect, match: { action = '*', resource, target } = {} }) => {
      const subject = [action, resource, target].filter(Boolean).join(' ');
      return `${id} never fired: ${effectText(effect)} on ${subject}${[resource, target].map(shortNameHint).join('')}`;
    });
}

/** A pattern is matched against the whole name, so a resource's own short name hits nothing. */
function shortNameHint(pattern: string | undefined): string {
  if (pattern === undefined || /[*/]/.test(pattern)) return '';
  return ` (a pattern must match the whole name: try "*/${pattern}")`;
}
