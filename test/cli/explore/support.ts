import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dryfleet } from '../../support/cli.js';
import { tempFolder } from '../../support/process.js';

const DEPLOY = readFileSync(join(import.meta.dirname, '../../fixtures/explore/deploy.cjs'));
export const NODE = process.execPath;
export const WEB = 'projects/p/locations/us-central1/services/web';

/** A folder with the deploy script, and these files. */
export const project = (files = {}) => tempFolder({ 'deploy.cjs': DEPLOY, ...files });

export const explore = (cwd: string, ...args: string[]) => dryfleet(['explore', ...args], { cwd });

export const trialsOf = ({ stdout }: { stdout: string }): any[] => JSON.parse(stdout).trials;

export const verdicts = (result: { stdout: string }): string[] =>
  trialsOf(result).map(({ action, effect, verdict }) => `${action} ${effect}: ${verdict}`);
