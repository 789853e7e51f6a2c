import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { inject, onTestFinished } from 'vitest';
import { cleanEnv, run, type Result } from './process.js';

/** The command line that starts the bundled `dryfleet`. */
export function dryfleetCommand(...args: string[]): string[] {
  return [process.execPath, join(inject('dist'), 'cli.cjs'), ...args];
}

export function dryfleet(args: string[], options: SpawnOptions = {}): Promise<Result> {
  return run(dryfleetCommand(...args), { env: cleanEnv(), ...options });
}

/** Starts `dryfleet`, waits for its first line of output, and kills it when the test ends. */
export async function launch(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, dryfleetCommand(...args).slice(1), {
    env: cleanEnv(env),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const lines = createInterface(child.stdout);
  const [line] = await Promise.race([once(lines, 'line'), once(child, 'close').then(() => [])]);
  if (line === undefined) throw new Error(`dryfleet ended without a word on standard output: ${stderr}`);
  return { child, line: line as string, stderr: () => stderr };
}

export async function serve(flags: string[] = [], env: Record<string, string> = {}) {
  const started = await launch(['serve', '--port', '0', ...flags], env);
  return { ...started, url: started.line.replace('dryfleet listening on ', '') };
}
