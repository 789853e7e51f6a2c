import { setTimeout as sleep } from 'node:timers/promises';
import type { RecordedRequest } from '../../contract/history.js';
import type { ResourceSummary } from '../../contract/state.js';
import type { Sandbox } from '../../index.js';
import { LIMITS } from '../../util/limits.js';
import { summarize } from '../exec/summary.js';
import { onBench, requireSuccess, type Lab } from './lab.js';

/** A run with no fault. */
export interface CleanRun {
  readonly requests: readonly RecordedRequest[];
  /** What existed when the command started, and when it had ended. */
  readonly before: readonly ResourceSummary[];
  readonly resources: readonly ResourceSummary[];
  readonly seconds: number;
}

/** Digits that could be the time of day, in something that the command sent. */
const MAYBE_TIME = /\d{4}|\d\d[:_-]\d\d/;

/** Runs the command twice, as differently as two honest runs can be, to show what varies by itself. */
export async function cleanRuns(lab: Lab): Promise<[CleanRun, CleanRun]> {
  const first = await cleanRun(lab, 'clean-1');
  // A name made from `date +%s` would look fixed if both runs fell in one second.
  if (
    first.requests.some(({ path, query, request }) => MAYBE_TIME.test(JSON.stringify([path, query, request])))
  ) {
    await sleep(Math.max(0, 1 - first.seconds) * 1000, undefined, { signal: lab.signal });
  }
  return [first, await cleanRun(lab, 'clean-2', reseed)];
}

/** Another seed gives every generated id another value, as a retry would. What exists at the start keeps its own. */
async function reseed({ state }: Sandbox): Promise<void> {
  const snapshot = await state.save();
  await state.load({ ...snapshot, seed: `${String(snapshot.seed)} again` });
}

function cleanRun(lab: Lab, name: string, prepare?: typeof reseed): Promise<CleanRun> {
  const { timeout } = lab.flags;
  return onBench(lab, { name, prepare }, async (bench) => {
    const after = (await bench.sandbox.requests()).at(-1)?.id ?? 0;
    const before = await bench.sandbox.resources();
    const result = await bench.command(timeout);
    const requests = await bench.sandbox.requests({ after });
    requireSuccess('the command', result, [
      ...summarize({ requests, events: [], faults: [], failed: true }),
      'It runs with no input, in a copy of this folder. If it needs files above the folder, pass --root.',
    ]);
    if ((requests[0]?.id ?? 0) > after + 1) {
      throw new Error(
        `the command makes more calls than the journal holds (${LIMITS.journal.count}, or fewer large ones). Explore it in parts.`,
      );
    }
    const resources = await bench.resources();
    requireSuccess('--check', await bench.check(timeout));
    return { requests, before, resources, seconds: result.seconds };
  });
}
