import { clip } from '../../util/text.js';
import { googleError } from '../google/errors.js';
import { REGIONS } from '../google/regions.js';

export const GLOBAL = 'global';

/** The parts of `projects/P/locations/L/…`. */
export function parseName(name: string): { project: string; location: string } {
  const [, project = '', , location = ''] = name.split('/');
  return { project, location };
}

export function idOf(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

/** The name of the resource that holds this one, or of its location. */
export function parentOf(name: string): string {
  return name.split('/').slice(0, -2).join('/');
}

/** The collection that a resource is in, such as `services`. */
export function collectionOf(name: string): string {
  return name.split('/').at(-2) ?? '';
}

export function locationOf(name: string): string {
  return name.split('/').slice(0, 4).join('/');
}

/** Refuses a location that Cloud Run does not have. `-`, for all of them, is allowed in lists only. */
export function checkLocation(name: string, { listing = false } = {}): void {
  const { location } = parseName(name);
  if (REGIONS.has(location) || location === GLOBAL || (listing && location === '-')) return;
  throw googleError(
    'PERMISSION_DENIED',
    `Permission denied on 'locations/${clip(location)}' (or it may not exist).`,
  );
}
