import type { EmulatorOptions } from '../contract/options.js';

/** Who may use a server, and by what names. */
export interface Access {
  readonly controlToken: string | undefined;
  readonly ownHosts: readonly string[];
}

/** Throws a `RangeError` for a token or a URL that could not work. */
export function accessFrom({ host = '', publicUrl, controlToken }: EmulatorOptions): Access {
  if (controlToken !== undefined && !/^[!-~]+$/.test(controlToken)) {
    throw new RangeError(
      'The control token must be printable ASCII with no spaces, since it travels in a header.',
    );
  }
  if (publicUrl !== undefined && !(/^https?:\/\//.test(publicUrl) && URL.canParse(publicUrl))) {
    throw new RangeError(`Invalid public URL ${JSON.stringify(publicUrl)}: expected http://HOST:PORT.`);
  }
  return {
    controlToken,
    ownHosts: [host.toLowerCase(), ...(publicUrl === undefined ? [] : [new URL(publicUrl).hostname])],
  };
}

export function warnIfExposed(address: string, { controlToken }: Access): void {
  if (/^((::ffff:)?127\.|::1$)/.test(address)) return;
  const reach =
    controlToken === undefined
      ? 'can read and change everything in it. Consider --control-token.'
      : 'can use its cloud APIs, which take any credential.';
  console.error(
    `dryfleet: warning: ${address} is not a loopback address. Whoever can reach this server ${reach}`,
  );
}
