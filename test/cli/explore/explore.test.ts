import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dryfleetCommand } from '../../support/cli.js';
import { cleanEnv, run, tempFolder } from '../../support/process.js';
import { explore, trialsOf, verdicts } from './support.js';

const DEPLOY = readFileSync(join(import.meta.dirname, '../../fixtures/explore/deploy.cjs'));
const NODE = process.execPath;
const WEB = 'projects/p/locations/us-central1/services/web';

const project = (files = {}) => tempFolder({ 'deploy.cjs': DEPLOY, ...files });

test('passes a script that can be run again, and tries each effect where it fits', async () => {
  const result = await explore(project(), '--json', '--', NODE, 'deploy.cjs');
  expect(verdicts(result)).toEqual([
    'run.services.patch error: recovered',
    'run.services.patch lost-response: recovered',
    'run.services.patch fail: recovered',
    'run.operations.get error: recovered',
  ]);
  expect(trialsOf(result)[3]).toMatchObject({
    resource: WEB,
    occurrence: 1,
    rule: { match: { target: WEB } },
  });
  expect(result.code).toBe(0);
});

test('catches a script that ignores a failed operation, with a line that reproduces it and a JUnit report', async () => {
  const cwd = project();
  const result = await explore(
    cwd,
    '--effects',
    'fail',
    '--junit',
    'out/r.xml',
    '--',
    NODE,
    'deploy.cjs',
    'ignores-failure',
  );
  expect(result.code).toBe(1);
  expect(result.stdout).toMatch(/not ready: \S+services\/web: .*Image .* not found/);
  expect(result.stdout).toMatch(/^diverged +fail +run.services.patch +\S+\/web\n\n1 trial: 1 diverged.\n$/m);
  expect(readFileSync(join(cwd, 'out/r.xml'), 'utf8')).toMatch(
    /tests="1" failures="1"[^]*<failure type="diverged"/,
  );

  const line = /reproduce: dryfleet explore (.*)/.exec(result.stdout)![1];
  const again = await run(['sh', '-c', `${dryfleetCommand('explore', '--json').join(' ')} ${line}`], {
    cwd,
    env: cleanEnv(),
  });
  expect(verdicts(again)).toEqual(['run.services.patch fail: diverged']);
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

test.for<[string, Record<string, string>, string[], string]>([
  [
    'a command that fails by itself',
    {},
    ['--', 'sh', '-c', 'echo broken; exit 3'],
    'the command exited with 3 with no fault injected:\nbroken',
  ],
  [
    'a remote backend',
    { 'main.tf': 'terraform {\n backend "gcs" {}\n}' },
    ['--', 'true'],
    'remote backend "gcs"',
  ],
  [
    'state outside the copy',
    {},
    ['--', 'true', '-state=/nowhere/a.tfstate'],
    '/nowhere/a.tfstate, outside the copy',
  ],
  [
    'a reason that nothing has',
    {},
    ['--effects', 'fail:bad-luck', '--', 'true'],
    'it has no reason "bad-luck"',
  ],
])('refuses %s', async ([, files, args, message]) => {
  expect(await explore(tempFolder(files), ...args)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
