import { DEFAULT_SANDBOX } from '../contract/protocol.js';
import { controlOf } from './control.js';
import { sandboxClient, type Sandbox } from './sandbox.js';
import { targetOf } from './settings/target.js';

/** A running emulator. Its own control calls and settings are those of one sandbox, by default `default`. */
export interface Connection extends Sandbox {
  /** A sandbox, which is made when it is first used. Without a name, the connection's own. */
  sandbox(name?: string): Sandbox;
  readonly sandboxes: {
    list(): Promise<string[]>;
    drop(name: string): Promise<void>;
  };
}

/**
 * Connects to a running emulator. Without a URL it reads `DRYFLEET_URL` and `DRYFLEET_SANDBOX`, which
 * `dryfleet exec` and `dryfleet env` set. The control token defaults to `DRYFLEET_CONTROL_TOKEN`.
 */
export function connect(url?: string, options: { sandbox?: string; controlToken?: string } = {}): Connection {
  const { DRYFLEET_URL, DRYFLEET_SANDBOX } = process.env;
  const address = url ?? DRYFLEET_URL;
  if (!address) throw new RangeError('connect() needs a URL, or DRYFLEET_URL in the environment.');
  const inherited = address === DRYFLEET_URL ? DRYFLEET_SANDBOX : undefined;
  const target = targetOf(address, options.sandbox ?? (inherited || DEFAULT_SANDBOX), options.controlToken);
  const control = controlOf(target);
  return {
    ...sandboxClient(target),
    sandbox: (name = target.sandbox) => sandboxClient(targetOf(target.url, name, target.controlToken)),
    sandboxes: {
      async list() {
        const { sandboxes } = await control<{ sandboxes: { name: string }[] }>('GET', '/sandboxes');
        return sandboxes.map(({ name }) => name);
      },
      async drop(name) {
        await control('DELETE', `/sandboxes/${encodeURIComponent(name)}`);
      },
    },
  };
}
