import { CONTROL_PREFIX, CONTROL_TOKEN_HEADER, SANDBOX_HEADER } from '../contract/protocol.js';
import { isObject } from '../util/json.js';
import { messageOf } from '../util/text.js';
import type { Target } from './settings/target.js';

/** A control call was refused, or the emulator could not be reached. */
export class ControlError extends Error {
  override readonly name = 'ControlError';

  constructor(
    message: string,
    /** The HTTP status, if there was an answer. */
    readonly status?: number,
  ) {
    super(message);
  }
}

export type Control = <T>(method: string, path: string, body?: unknown) => Promise<T>;

/** Makes calls to the control API, for one sandbox. */
export function controlOf({ url, sandbox, controlToken = '' }: Target): Control {
  return async <T>(method: string, path: string, body?: unknown): Promise<T> => {
    const response = await fetch(url + CONTROL_PREFIX + path, {
      method,
      headers: {
        [SANDBOX_HEADER]: sandbox,
        [CONTROL_TOKEN_HEADER]: controlToken,
        'content-type': 'application/json',
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    }).catch((error: unknown) => {
      const cause = error instanceof Error ? (error.cause ?? error) : error;
      const refused = (cause as NodeJS.ErrnoException | undefined)?.code === 'ECONNREFUSED';
      const why = refused ? 'nothing listens there. Start it with "dryfleet serve".' : messageOf(cause);
      throw new ControlError(`Cannot reach dryfleet at ${url}: ${why}`);
    });
    const answer: unknown = await response.json().catch(() => undefined);
    if (response.ok && isObject(answer)) return answer as T;
    const message = isObject(answer) && isObject(answer.error) ? answer.error.message : undefined;
    throw new ControlError(
      typeof message === 'string' ? message : `${url} does not answer as dryfleet does.`,
      response.status,
    );
  };
}
