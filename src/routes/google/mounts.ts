import type { ApiId } from '../../services/apis.js';

/** Where a Google API is served. */
export interface Mount {
  readonly prefix: string;
  readonly api: ApiId;
  /** Set if the API's actions cover every path that Google serves there, so that any other is a true 404. */
  readonly exhaustive?: true;
}

/** The first whose prefix matches is used. */
const MOUNTS: readonly Mount[] = [
  { prefix: '/v2/', api: 'run', exhaustive: true },
  { prefix: '/v1/', api: 'knative' },
  { prefix: '/apis/', api: 'knative' },
  { prefix: '/compute/', api: 'compute' },
];

export function mountFor(path: string): Mount | undefined {
  return MOUNTS.find(({ prefix }) => path.startsWith(prefix));
}
