import { InvalidArgumentError, Option, type Command } from 'commander';
import { PACES } from '../contract/clock.js';
import type { EmulatorOptions, EnvOptions } from '../contract/options.js';
import { DEFAULT_PORT } from '../contract/protocol.js';
import { DURATION_EXAMPLES, parseDuration } from '../util/duration.js';

export const DEFAULT_URL = `http://127.0.0.1:${DEFAULT_PORT}`;

/** An option that can also be given as `DRYFLEET_NAME`. An empty variable counts as not set. */
export function option(flags: string, description: string): Option {
  const result = new Option(flags, description);
  const variable = `DRYFLEET_${result.name().toUpperCase().replaceAll('-', '_')}`;
  // Commander takes any value of a switch's variable for "on".
  const off = result.isBoolean() ? /^(|0|false|no|off)$/i : /^$/;
  const value = process.env[variable];
  return value !== undefined && off.test(value) ? result : result.env(variable);
}

export function numberArgument(
  expected: string,
  accepts: (value: number) => boolean,
): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (!Number.isFinite(value) || !accepts(value)) throw new InvalidArgumentError(`Expected ${expected}.`);
    return value;
  };
}

/** In seconds. */
export function durationArgument(text: string): number {
  const seconds = parseDuration(text);
  if (seconds === undefined) throw new InvalidArgumentError(`Expected ${DURATION_EXAMPLES}.`);
  return seconds;
}

/** These have no default value here, which would win over the scenario's. */
function sandboxOptions(): Record<
  'pace' | 'speed' | 'seed' | 'lenient' | 'enforceSecretAccess' | 'scenario',
  Option
> {
  return {
    pace: option('--pace <pace>', 'how simulated time passes (default: instant)').choices(PACES),
    speed: option(
      '--speed <factor>',
      'how much faster than the wall the realistic pace runs (default: 1)',
    ).argParser(numberArgument('a number above 0', (value) => value > 0)),
    seed: option('--seed <seed>', 'what generated ids and chances derive from (default: 0)'),
    lenient: option('--lenient', 'let unknown fields and missing references pass'),
    enforceSecretAccess: option(
      '--enforce-secret-access',
      'fail a deploy whose service account may not read one of its secrets',
    ),
    scenario: option(
      '--scenario <file>',
      "what every sandbox starts from: a YAML or JSON file, or a preset's name",
    ),
  };
}

/** Adds the flags that say what a sandbox starts with. */
export function addSandboxOptions(command: Command): Command {
  for (const each of Object.values(sandboxOptions())) command.addOption(each);
  return command;
}

/** Adds the flags that configure a server. Their values are `EmulatorOptions`. */
export function addServerOptions(command: Command, defaultPort: number): Command {
  const port = numberArgument(
    'a port from 0 to 65535',
    (value) => Number.isInteger(value) && value >= 0 && value < 65536,
  );
  const options: Record<keyof EmulatorOptions, Option> = {
    host: option('--host <address>', 'the address to listen on').default('127.0.0.1'),
    port: option('--port <number>', 'the port to listen on; 0 picks a free one')
      .argParser(port)
      .default(defaultPort),
    ...sandboxOptions(),
    state: option('--state <file>', 'keep every sandbox in this file, from one run to the next'),
    sandboxTtl: option(
      '--sandbox-ttl <duration>',
      'drop a sandbox after this long without a call, such as 30m',
    ).argParser(durationArgument),
    controlToken: option('--control-token <token>', 'what control calls must send'),
    publicUrl: option('--public-url <url>', 'the URL by which other machines or containers reach the server'),
  };
  for (const each of Object.values(options)) command.addOption(each);
  return command;
}

export interface ClientFlags {
  readonly sandbox?: string;
  readonly allowHost?: string[];
  readonly proxy: boolean;
}

/** Adds the flags that shape the settings of clients. Their values are `ClientFlags`. */
export function addClientOptions(command: Command): Command {
  return addProxyOptions(
    command.addOption(option('--sandbox <name>', 'the sandbox that clients use (default: "default")')),
  );
}

export function addProxyOptions(command: Command): Command {
  const hosts = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.split(',')];
  return command
    .option(
      '--allow-host <host>',
      'a host that may be reached over HTTPS, such as *.example.com; repeatable',
      hosts,
    )
    .option('--no-proxy', 'leave the proxy variables alone, so that any host can be reached');
}

export function allowExistingStateOption(): Option {
  return option('--allow-existing-state', 'run even if the folder holds Terraform state that may be real');
}

export function envOptions({ proxy, allowHost }: ClientFlags): EnvOptions {
  return { proxy, allowHosts: allowHost };
}
