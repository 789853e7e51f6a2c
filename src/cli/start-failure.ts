import { existsSync } from 'node:fs';

/** Says why a command did not start. The system gives the same ENOENT for several mistakes. */
export function startFailure(command: string, { code, message }: NodeJS.ErrnoException): string {
  return `cannot run ${command}: ${code === 'ENOENT' ? whatIsMissing(command) : message}`;
}

function whatIsMissing(command: string): string {
  if (command.includes('/') && existsSync(command)) {
    return 'the interpreter on its #! line was not found. Does the file have Windows line endings?';
  }
  return /\s/.test(command)
    ? `command not found. For a line of shell, put "sh -c" before it.`
    : 'command not found';
}
