import { dryfleet } from '../../support/cli.js';

export const explore = (cwd: string, ...args: string[]) => dryfleet(['explore', ...args], { cwd });

export const trialsOf = ({ stdout }: { stdout: string }): any[] => JSON.parse(stdout).trials;

export const verdicts = (result: { stdout: string }): string[] =>
  trialsOf(result).map(({ action, effect, verdict }) => `${action} ${effect}: ${verdict}`);
