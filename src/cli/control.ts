import { Command } from 'commander';
import { connect } from '../client/connect.js';
import type { Sandbox } from '../client/sandbox.js';
import { DEFAULT_SANDBOX } from '../contract/protocol.js';
import { DEFAULT_URL, option } from './options.js';
import { print } from './output.js';

export interface ControlFlags {
  readonly url: string;
  readonly sandbox: string;
  readonly controlToken?: string;
  readonly json?: boolean;
}

/** A command that talks to a running emulator. Its flags are `ControlFlags`. */
export function controlCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .addOption(option('--url <url>', 'the running emulator').default(DEFAULT_URL))
    .addOption(option('--sandbox <name>', 'the sandbox').default(DEFAULT_SANDBOX))
    .addOption(option('--control-token <token>', "the emulator's control token"))
    .option('--json', 'print the result as JSON');
}

export function sandboxOf(flags: ControlFlags): Sandbox {
  return connect(flags.url, flags);
}

export function printResult({ json }: { readonly json?: boolean }, result: unknown, text: string): void {
  print(json ? JSON.stringify(result, null, 2) : text);
}
