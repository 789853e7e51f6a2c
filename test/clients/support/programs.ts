import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import type { TestContext } from 'vitest';

/** Where `scripts/install-tools.sh` puts the outside programs. */
export const TOOLS = resolve(process.env.DRYFLEET_TOOLS ?? '.tools');

/** A program from the tools folder, or else from the PATH. */
export function findProgram(name: string): string | undefined {
  const folders = [join(TOOLS, name, 'bin'), ...(process.env.PATH ?? '').split(delimiter)];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** Skips the test, with the reason, if something is missing. What CI installs must not be missing there. */
export function need<T>(context: TestContext, found: T | undefined, what: string, { inCi = true } = {}): T {
  if (found !== undefined) return found;
  if (inCi && process.env.CI) throw new Error(`${what} is missing, and CI must not skip it.`);
  return context.skip(`${what} is missing${inCi ? ': run scripts/install-tools.sh' : ''}`);
}
