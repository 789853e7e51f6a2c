import type { FaultEffect } from '../../contract/faults.js';
import type { Difference, Expectation } from './expectation.js';
import { onBench, type Bench, type Lab } from './lab.js';
import type { PlannedTrial } from './plan.js';
import type { RunResult } from './processes.js';

export const VERDICTS = ['survived', 'recovered', 'stuck', 'diverged', 'timeout', 'not-reached'] as const;

export type Verdict = (typeof VERDICTS)[number];

interface Run extends RunResult {
  readonly step: 'with the fault' | 'again without it' | 'check';
}

export interface Trial extends PlannedTrial {
  readonly effect: FaultEffect['type'];
  readonly verdict: Verdict;
  readonly differences: readonly Difference[];
  readonly runs: readonly Run[];
}

export function isFinding({ verdict }: Trial): boolean {
  return verdict === 'stuck' || verdict === 'diverged' || verdict === 'timeout';
}

interface Judging {
  readonly expectation: Expectation;
  /** In seconds, for each run. */
  readonly timeout: number;
}

export function runTrial(lab: Lab, name: string, planned: PlannedTrial, judging: Judging): Promise<Trial> {
  return onBench(lab, { name }, async (bench) => {
    const runs: Run[] = [];
    const { verdict, differences = [] } = await judge(bench, planned, judging, runs);
    const { rule, ...call } = planned;
    return { ...call, effect: rule.effect.type, verdict, differences, rule, runs };
  });
}

/** Adds each run that it makes to `runs`. */
async function judge(
  bench: Bench,
  { rule }: PlannedTrial,
  { expectation, timeout }: Judging,
  runs: Run[],
): Promise<{ verdict: Verdict; differences?: Difference[] }> {
  const { faults } = bench.sandbox;
  const { id } = await faults.add(rule);
  let last = await bench.command(timeout);
  runs.push({ step: 'with the fault', ...last });
  if (!(await faults.list()).some((fault) => fault.id === id && fault.fired > 0))
    return { verdict: 'not-reached' };
  await faults.remove(id);

  const failedAtFirst = last.exitCode !== 0 && last.exitCode !== null;
  if (failedAtFirst) {
    last = await bench.command(timeout);
    runs.push({ step: 'again without it', ...last });
  }
  if (last.exitCode === null) return { verdict: 'timeout' };
  if (last.exitCode !== 0) return { verdict: 'stuck' };

  const differences = expectation(await bench.resources());
  const check = await bench.check(timeout);
  if (check) runs.push({ step: 'check', ...check });
  if (check?.exitCode === null) return { verdict: 'timeout', differences };
  if (check && check.exitCode !== 0)
    differences.push({ kind: 'check-failed', detail: `--check exited with ${check.exitCode}` });
  return {
    verdict: differences.length > 0 ? 'diverged' : failedAtFirst ? 'recovered' : 'survived',
    differences,
  };
}
