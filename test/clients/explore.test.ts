import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explore, trialsOf, verdicts } from '../cli/explore/support.js';
import { dryfleet } from '../support/cli.js';
import { configuration, workspace } from './support/terraform.js';

test('explore shows what Terraform does after a lost create response', async (context) => {
  const { folder: cwd, env, program } = await workspace(context, configuration('service-and-group'));
  const files = readdirSync(cwd, { recursive: true });
  const flags = ['--json', '--effects', 'lost-response', '--timeout', '4m'];
  const result = await dryfleet(['explore', ...flags, '--', program, 'apply', '-auto-approve'], { cwd, env });

  expect(verdicts(result), result.stderr).toEqual([
    'compute.instanceTemplates.insert lost-response: diverged',
    'run.services.create lost-response: stuck',
    'compute.instanceGroupManagers.insert lost-response: stuck',
  ]);
  const [template, service] = trialsOf(result);
  expect(template.differences).toEqual([
    {
      kind: 'duplicated',
      resource: 'projects/dryfleet-project/global/instanceTemplates/workers-*',
      detail: 'found 2, expected 1',
    },
  ]);
  expect(service.runs[1].output).toContain("Error 409: Resource 'web' already exists.");
  expect(result.code).toBe(1);
  expect(readdirSync(cwd, { recursive: true })).toEqual(files);
});

test('explore catches a blind retry of CreateServiceMesh, and passes the careful one', async () => {
  const folder = join(import.meta.dirname, '../fixtures/explore');
  const args = [
    '--json',
    '--scenario',
    'network.yaml',
    '--effects',
    'error,lost-response',
    '--',
    process.execPath,
    'mesh.mjs',
  ];

  const blind = await explore(folder, ...args);
  expect(trialsOf(blind).filter(({ verdict }) => verdict !== 'survived')).toMatchObject([
    {
      action: 'asm.CreateServiceMesh',
      effect: 'lost-response',
      verdict: 'diverged',
      differences: [{ kind: 'duplicated', resource: 'asm/meshes/shop' }],
    },
  ]);
  expect(blind.code).toBe(1);

  const careful = await explore(folder, ...args, 'careful');
  expect(trialsOf(careful).map(({ verdict }) => verdict)).toEqual(Array(4).fill('survived'));
  expect(careful.code).toBe(0);
});
