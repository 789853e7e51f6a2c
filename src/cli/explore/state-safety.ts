import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ExploreFlags } from '../explore.js';
import { isConfiguration } from '../terraform/files.js';
import { guardState } from '../terraform/guard.js';
import type { Invocation } from '../terraform/invocation.js';
import { locateState } from '../terraform/workspace.js';
import type { Copy } from './copies.js';
import { isInside } from './folder-tree.js';

function invocations(
  argv: readonly string[],
  flags: ExploreFlags,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Invocation[] {
  const scripts = [flags.setup, flags.check].flatMap((script) =>
    script === undefined ? [] : [['sh', '-c', script]],
  );
  return [argv, ...scripts].map((each) => ({ argv: each, cwd, env }));
}

/** Throws if any of the three commands could touch Terraform state that may be real. */
export function refuseRealState(argv: readonly string[], flags: ExploreFlags): void {
  for (const invocation of invocations(argv, flags, process.cwd(), process.env)) {
    guardState(invocation, flags.allowExistingState ?? false);
  }
}

/** Throws if Terraform would keep state outside the copy, where trials would change it and meet each other's. */
export function refuseSharedState(
  copy: Copy,
  argv: readonly string[],
  flags: ExploreFlags,
  env: NodeJS.ProcessEnv,
): void {
  const outside = invocations(argv, flags, copy.cwd, env)
    .flatMap((invocation) => locateState(invocation).files)
    .find((file) => !isInside(copy.root, realPathOf(file)) && mayBeUsed(file));
  if (outside === undefined) return;
  throw new Error(
    `refusing to run: Terraform would keep its state in ${realPathOf(outside)}, outside the copy that each trial gets.\n` +
      'Use relative paths, and pass a --root that holds the state.',
  );
}

/** The default file counts only where Terraform can run: a script may enter a folder for another reason. */
function mayBeUsed(file: string): boolean {
  if (basename(file) !== 'terraform.tfstate' || existsSync(file)) return true;
  return existsSync(dirname(file)) && readdirSync(dirname(file)).some(isConfiguration);
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}
