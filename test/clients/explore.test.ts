import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explore, NODE, project, trialsOf, verdicts, WEB } from '../cli/explore/support.js';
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
    NODE,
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

test('a create that cannot be repeated is stuck, until the baseline accepts it', async () => {
  const cwd = project();
  const args = [
    '--effects',
    'lost-response:503',
    '--baseline',
    'b.json',
    '--junit',
    'r.xml',
    '--',
    NODE,
    'deploy.cjs',
    'creates-blindly',
  ];
  expect((await explore(cwd, '--update-baseline', ...args)).stdout).toContain('stuck (accepted)');
  expect(JSON.parse(readFileSync(join(cwd, 'b.json'), 'utf8')).trials).toEqual([
    {
      action: 'run.services.create',
      resource: WEB,
      occurrence: 1,
      effect: 'lost-response',
      verdict: 'stuck',
    },
  ]);

  const other = await explore(
    project({ 'b.json': '{"trials": [{"action": "*", "verdict": "diverged"}]}' }),
    ...args,
  );
  expect(other.code).toBe(1);
  expect(other.stdout).toContain('again without it: exit 1\n    POST failed: <409> & no');
});

test('follows a generated name, and finds what a second run leaves over', async () => {
  const result = await explore(
    project(),
    '--json',
    '--only',
    '*.patch',
    '--effects',
    'error,lost-response',
    '--',
    NODE,
    'deploy.cjs',
    'random-name',
  );
  expect(trialsOf(result)).toMatchObject([
    { resource: `${WEB}-*`, verdict: 'recovered' },
    {
      verdict: 'diverged',
      differences: [{ kind: 'duplicated', resource: `${WEB}-*`, detail: 'found 2, expected 1' }],
    },
  ]);
});
