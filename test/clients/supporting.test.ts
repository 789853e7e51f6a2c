import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configuration, workspace } from './support/terraform.js';

/** Key rings and keys cannot be deleted, here as in the cloud. */
const KMS = /^cloudkms\./;

// The provider sleeps for seconds on every service account and IAM change, so these run side by side.
describe.concurrent('Terraform on the supporting APIs', () => {
  test('every resource type passes the full cycle, and no secret reaches the journal', async (context) => {
    const terraform = await workspace(
      context,
      configuration('supporting-common') + configuration('supporting-recent'),
    );
    writeFileSync(join(terraform.folder, 'large.bin'), Buffer.alloc(17 * 2 ** 20, 'large'));
    await terraform.cycle({ outlives: KMS });

    const requests = await terraform.sandbox.requests();
    expect(requests.filter(({ status }) => status >= 500)).toEqual([]);
    expect(JSON.stringify(requests)).not.toMatch(
      new RegExp(`hunter2|${btoa('hunter2').slice(0, 8)}|<p>Release`),
    );
  });

  test('those that it has pass the full cycle on provider 4.55', async (context) => {
    const terraform = await workspace(context, configuration('supporting-common'), { provider: '4.55' });
    await terraform.cycle({ outlives: KMS });
  });

  test.for([
    'run-iam',
    'run-mesh-function-iap',
    'run-sql',
    'run-storage',
    'run-job',
    'run-worker-pool',
    'run-vpc',
    'run-cmek',
  ])('%s passes the full cycle', async (name, context) => {
    await (await workspace(context, configuration(name))).cycle({ outlives: KMS });
  });

  test.for(['terraform', 'tofu'] as const)(
    'run-secrets passes the full cycle on %s, with access enforced',
    async (program, context) => {
      // The provider is installed under Terraform's registry, which is not OpenTofu's default.
      const hcl = configuration('run-secrets').replace('"hashicorp/', '"registry.terraform.io/hashicorp/');
      const options = { program, emulator: { enforceSecretAccess: true } };
      await (await workspace(context, hcl, options)).cycle();
    },
  );
});
