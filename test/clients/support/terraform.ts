import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext } from 'vitest';
import { startEmulator, type EmulatorOptions } from '../../../src/index.js';
import { dryfleet } from '../../support/cli.js';
import { withHttp, type TestSandbox } from '../../support/emulator.js';
import { cleanEnv, run, tempFolder, type Result } from '../../support/process.js';
import { findProgram, need, TOOLS } from './programs.js';

export interface WorkspaceOptions {
  /** The google provider's version. Default: 7.33. */
  provider?: '7.33' | '4.55';
  /** A plugin folder to use instead of the google provider's. */
  pluginDir?: string;
  program?: 'terraform' | 'tofu';
  emulator?: EmulatorOptions;
}

export interface Workspace {
  folder: string;
  program: string;
  env: NodeJS.ProcessEnv;
  sandbox: TestSandbox;
  /** Runs the program under `dryfleet exec --url`. */
  run(...args: string[]): Promise<Result>;
  /** The same, and fails the test unless it succeeds. */
  ok(...args: string[]): Promise<Result>;
  apply(step?: number): Promise<Result>;
  expectEmptyPlan(step?: number): Promise<void>;
  /** Apply, empty plan, step 2, empty plan, destroy; and nothing is left but the types that `outlives` matches. */
  cycle(options?: { outlives?: RegExp }): Promise<void>;
}

/** The text of `test/fixtures/terraform/NAME.tf`. Each takes `-var step=1` or `2`. */
export function configuration(name: string): string {
  return readFileSync(join(import.meta.dirname, '../../fixtures/terraform', `${name}.tf`), 'utf8');
}

/** An initialized Terraform folder with an emulator of its own. Skips the test if a program is missing. */
export async function workspace(
  context: TestContext,
  hcl: string,
  options: WorkspaceOptions = {},
): Promise<Workspace> {
  const { provider = '7.33', program: name = 'terraform' } = options;
  const program = need(context, findProgram(name), name);
  const plugins = options.pluginDir ?? join(TOOLS, `google-${provider}`, 'plugins');
  need(context, existsSync(plugins) || undefined, `the google provider ${provider}`);

  const folder = tempFolder({ 'main.tf': hcl, 'empty.tfrc': '' }, context);
  const env = cleanEnv({
    CHECKPOINT_DISABLE: '1',
    TF_CLI_ARGS: '-no-color',
    TF_INPUT: '0',
    TF_CLI_CONFIG_FILE: join(folder, 'empty.tfrc'),
  });
  const init = await run([program, 'init', `-plugin-dir=${plugins}`], { cwd: folder, env });
  expect(init.code, init.output).toBe(0);

  const emulator = await startEmulator(options.emulator);
  context.onTestFinished(() => emulator.close());

  const self: Workspace = {
    folder,
    program,
    env,
    sandbox: withHttp(emulator),
    run: (...args) => dryfleet(['exec', '--url', emulator.url, '--', program, ...args], { cwd: folder, env }),
    async ok(...args) {
      const result = await self.run(...args);
      expect(result.code, result.output).toBe(0);
      return result;
    },
    apply: (step = 1) => self.ok('apply', '-auto-approve', `-var=step=${step}`),
    async expectEmptyPlan(step = 1) {
      await self.ok('plan', '-detailed-exitcode', `-var=step=${step}`);
    },
    async cycle({ outlives } = {}) {
      for (const step of [1, 2]) {
        await self.apply(step);
        await self.expectEmptyPlan(step);
      }
      await self.ok('destroy', '-auto-approve', '-var=step=2');
      const left = (await emulator.resources()).filter(({ type }) => !outlives?.test(type));
      expect(left.map((resource) => resource.name)).toEqual([]);
    },
  };
  return self;
}
