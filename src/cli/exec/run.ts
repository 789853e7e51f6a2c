import { DEFAULT_SANDBOX } from '../../contract/protocol.js';
import { openEmulator } from '../../emulator.js';
import { connect, type Sandbox } from '../../index.js';
import { presetFiles } from '../../scenario/presets.js';
import { runChild } from '../child.js';
import type { ExecFlags } from '../exec.js';
import { envOptions } from '../options.js';
import { notify } from '../output.js';
import { guardState } from '../terraform/guard.js';
import { summarize, type Session } from './summary.js';

/** Runs a command against an emulator, and returns its exit code. */
export async function exec(argv: readonly string[], flags: ExecFlags): Promise<number> {
  const guard = guardState({ argv, cwd: process.cwd(), env: process.env }, flags.allowExistingState ?? false);
  const emulator = flags.url === undefined ? await openEmulator(flags) : undefined;
  try {
    const sandbox = (emulator ?? connect(flags.url, flags)).sandbox(flags.sandbox ?? DEFAULT_SANDBOX);
    const env = { ...process.env, ...sandbox.env(envOptions(flags)) };
    // For a running emulator this also finds out, before the command starts, whether it answers.
    const seen = emulator ? {} : await lastIds(sandbox);
    const isPreset = emulator && typeof flags.scenario === 'string' && presetFiles().has(flags.scenario);
    const presetRules = isPreset ? (await sandbox.faults.list()).map(({ id }) => id) : [];
    const exitCode = await runChild(argv, env);
    guard.recordEmulatedState();
    await report(sandbox, seen, { presetRules, failed: exitCode !== 0 });
    return exitCode;
  } finally {
    await emulator?.close();
  }
}

interface LastIds {
  readonly request?: number;
  readonly event?: number;
}

async function lastIds(sandbox: Sandbox): Promise<LastIds> {
  const [requests, events] = await Promise.all([sandbox.requests(), sandbox.events()]);
  return { request: requests.at(-1)?.id, event: events.at(-1)?.id };
}

async function report(
  sandbox: Sandbox,
  seen: LastIds,
  facts: Pick<Session, 'presetRules' | 'failed'>,
): Promise<void> {
  // If a shared emulator has gone meanwhile, the command's own exit code is still the result.
  const [requests, events, faults] = await Promise.all([
    sandbox.requests({ after: seen.request }).catch(() => []),
    sandbox.events({ after: seen.event }).catch(() => []),
    sandbox.faults.list().catch(() => []),
  ]);
  for (const line of summarize({ requests, events, faults, ...facts })) notify(line);
}
