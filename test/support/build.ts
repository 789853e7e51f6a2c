import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { TestProject } from 'vitest/node';

/** Bundles the source as it is now, so that tests of the command run what users run. */
export default function setup(project: TestProject): () => void {
  const cache = resolve('node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  // Inside the checkout, so that the bundle finds `assets/`; a new folder, so that runs do not disturb each other.
  const folder = mkdtempSync(join(cache, 'dryfleet-'));
  const out = join(folder, 'dist');
  execFileSync(process.execPath, ['scripts/build.js', '--out', out, '--quick'], { stdio: 'inherit' });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  project.provide('dist', out);
  return () => rmSync(folder, { recursive: true, force: true });
}

declare module 'vitest' {
  interface ProvidedContext {
    dist: string;
  }
}
