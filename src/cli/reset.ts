import type { Command } from 'commander';
import { controlCommand, printResult, sandboxOf, type ControlFlags } from './control.js';

export function resetCommand(): Command {
  return controlCommand('reset', 'put a sandbox of a running emulator back to its state at start').action(
    async (flags: ControlFlags) => {
      await sandboxOf(flags).reset();
      printResult(flags, { reset: flags.sandbox }, `Reset sandbox "${flags.sandbox}".`);
    },
  );
}
