import type { Pace } from './clock.js';
import type { Scenario } from './scenario.js';

/** The flags of `dryfleet serve`, in camel case. */
export interface EmulatorOptions {
  /** The address to listen on. Default: `127.0.0.1`. */
  host?: string;
  /** Default: a free port. */
  port?: number;
  /** How simulated time passes. Default: `instant`. */
  pace?: Pace;
  /** How many times faster than the wall the `realistic` pace runs. Default: 1. */
  speed?: number;
  /** What generated ids and `probability` draws derive from. Default: 0. */
  seed?: number | string;
  /** Lets unknown fields and missing references pass. */
  lenient?: boolean;
  /** Fails a deploy whose service account has no role that lets it read a secret. */
  enforceSecretAccess?: boolean;
  /** A file that keeps every sandbox from one run to the next. */
  state?: string;
  /** After how many seconds without a call a sandbox is dropped. Default: never. */
  sandboxTtl?: number;
  /** What control calls must send. Default: none is needed. */
  controlToken?: string;
  /** The URL by which other machines or containers reach the server. */
  publicUrl?: string;
  /** What every sandbox starts from: the path of a YAML or JSON file, a preset's name, or the scenario itself. */
  scenario?: string | Scenario;
}

export interface EnvOptions {
  /** Whether to send HTTPS to the emulator, which refuses it. Default: true. */
  proxy?: boolean;
  /** Hosts that may be reached all the same. `*.example.com` stands for all below it. */
  allowHosts?: readonly string[];
  /** The environment whose project, region and zone are kept. Default: `process.env`. */
  base?: Readonly<Record<string, string | undefined>>;
}
