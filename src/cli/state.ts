import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import type { Snapshot } from '../contract/state.js';
import { readJsonFile } from '../util/text-file.js';
import { controlCommand, printResult, sandboxOf, type ControlFlags } from './control.js';
import { print } from './output.js';

export function stateCommand(): Command {
  return new Command('state')
    .description('save or load a whole sandbox of a running emulator')
    .addCommand(
      controlCommand('save', 'write a snapshot: resources, pending work, fault rules and the clock')
        .argument('[file]', 'where to write it; - is standard output', '-')
        .action(save),
    )
    .addCommand(
      controlCommand('load', 'replace the sandbox with a snapshot')
        .argument('<file>', 'the snapshot; - is standard input')
        .action(load),
    );
}

async function save(file: string, flags: ControlFlags): Promise<void> {
  const text = JSON.stringify(await sandboxOf(flags).state.save());
  if (file === '-') {
    print(text);
    return;
  }
  // Only its owner may read it, since it holds the payloads of emulated secrets.
  writeFileSync(file, `${text}\n`, { mode: 0o600 });
  printResult(flags, { saved: file }, `Saved sandbox "${flags.sandbox}" to ${file}.`);
}

async function load(file: string, flags: ControlFlags): Promise<void> {
  await sandboxOf(flags).state.load(readJsonFile(file === '-' ? 0 : file) as Snapshot);
  printResult(flags, { loaded: file }, `Loaded the snapshot into sandbox "${flags.sandbox}".`);
}
