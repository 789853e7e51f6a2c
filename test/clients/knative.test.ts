import { describe, expect, test } from 'vitest';
import { configuration, workspace } from './support/terraform.js';

describe('google_cloud_run_service', () => {
  test.for([
    ['run-v1', '7.33'],
    ['run-v1', '4.55'],
    ['run-v1-sidecar', '7.33'],
  ] as const)('%s passes the full cycle on provider %s', async ([name, provider], context) => {
    await (await workspace(context, configuration(name), { provider })).cycle();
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
