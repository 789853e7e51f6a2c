import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { TOOLS } from './support/programs.js';
import { runRecipe } from './support/recipes.js';
import { configuration, workspace } from './support/terraform.js';

describe('google_cloud_run_service', () => {
  test.for([
    ['run-v1', '7.33'],
    ['run-v1', '4.55'],
    ['run-v1-sidecar', '7.33'],
  ] as const)('%s passes the full cycle on provider %s', async ([name, provider], context) => {
    await (await workspace(context, configuration(name), { provider })).cycle();
  });

  test('is applied by the recipe in the docs', async (context) => {
    const { folder, program, env } = await workspace(context, configuration('run-v1-sidecar'));
    const unattended = {
      PATH: dirname(program) + delimiter + process.env.PATH,
      TF_CLI_ARGS_init: `-plugin-dir=${join(TOOLS, 'google-7.33', 'plugins')}`,
      TF_CLI_ARGS_apply: '-auto-approve',
    };
    const options = { cwd: folder, env: { ...env, ...unattended } };
    expect(await runRecipe('Terraform', options)).toContain('1 added, 0 changed');
    expect(await runRecipe('Terraform', options)).toContain('No changes');
  });

  test('fails with the real message when its revision does', async (context) => {
    const terraform = await workspace(context, configuration('run-v1-sidecar'));
    await terraform.sandbox.faults.add({
      match: { action: 'run.services.create', resource: '*/services/web' },
      effect: { type: 'fail', reason: 'image-not-found' },
    });
    const { code, stderr } = await terraform.run('apply', '-auto-approve');
    expect(code).toBe(1);
    expect(stderr).toMatch(/"Ready:False", message: Revision 'web-00001-\w+' is not ready .* not found/);
  });
});
