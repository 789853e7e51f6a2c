import type { SpawnOptions } from 'node:child_process';
import { join } from 'node:path';
import { inject } from 'vitest';
import { cleanEnv, run, type Result } from './process.js';

/** The command line that starts the bundled `dryfleet`. */
export function dryfleetCommand(...args: string[]): string[] {
  return [process.execPath, join(inject('dist'), 'cli.js'), ...args];
}

export function dryfleet(args: string[], options: SpawnOptions = {}): Promise<Result> {
  return run(dryfleetCommand(...args), { env: cleanEnv(), ...options });
}
