import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { notify } from './output.js';
import { startFailure } from './start-failure.js';

/** The signals that ask a command to end. */
export const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs a command on this process's own standard streams, and gives its exit code as a shell would. */
export function runChild(
  [command = '', ...args]: readonly string[],
  env: NodeJS.ProcessEnv,
): Promise<number> {
  const child = spawn(command, args, { env, stdio: 'inherit' });
  // A terminal sends Ctrl-C to the child by itself, and Terraform takes a second one as an order to abandon its state.
  const atTerminal = [process.stdin, process.stdout, process.stderr].some((stream) => stream.isTTY);
  const forward = (signal: NodeJS.Signals): void => {
    if (!atTerminal || signal === 'SIGTERM' || signal === 'SIGHUP') child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, forward);

  return new Promise<number>((resolve) => {
    child.once('error', (error: NodeJS.ErrnoException) => {
      notify(startFailure(command, error));
      resolve(error.code === 'ENOENT' ? 127 : 126);
    });
    child.once('exit', (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)));
  }).finally(() => {
    for (const signal of SIGNALS) process.off(signal, forward);
  });
}
