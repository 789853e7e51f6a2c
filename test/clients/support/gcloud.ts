import { delimiter, dirname } from 'node:path';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { startEmulator, type Sandbox } from '../../../src/index.js';
import { dryfleet } from '../../support/cli.js';
import { withHttp } from '../../support/emulator.js';
import { cleanEnv, tempFolder, type Result } from '../../support/process.js';
import { findProgram, need } from './programs.js';

/** An environment with gcloud on its PATH and an empty configuration. Skips the test if gcloud is missing. */
export function gcloudEnv(context: TestContext): NodeJS.ProcessEnv {
  const program = need(context, findProgram('gcloud'), 'gcloud');
  return cleanEnv({
    PATH: dirname(program) + delimiter + process.env.PATH,
    CLOUDSDK_CONFIG: tempFolder(),
    CLOUDSDK_CORE_DISABLE_PROMPTS: '1',
    TERM: 'dumb',
  });
}

/** Real gcloud under `dryfleet exec`, in this sandbox or else in a named one of a new emulator. */
export async function gcloud(context: TestContext, given?: Sandbox) {
  const env = gcloudEnv(context);
  const emulator = given ? undefined : await startEmulator();
  onTestFinished(() => emulator?.close());
  const sandbox = withHttp(given ?? emulator!.sandbox('gcloud'));

  /** The command is split at its spaces. */
  const run = (command: string): Promise<Result> =>
    dryfleet(
      ['exec', '--url', sandbox.url, '--sandbox', sandbox.name, '--', 'gcloud', ...command.split(' ')],
      { env },
    );
  async function ok(command: string): Promise<Result> {
    const result = await run(command);
    expect(result.code, result.output).toBe(0);
    return result;
  }
  const json = async (command: string): Promise<any> =>
    JSON.parse((await ok(`${command} --format=json`)).stdout);
  return { sandbox, run, ok, json };
}
