import {
  readdirSync,
  rmSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
  chmodSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { accepts, readBaseline, updateBaseline } from '../../../src/cli/explore/baseline.js';
import { Copies } from '../../../src/cli/explore/copies.js';
import { junitXml } from '../../../src/cli/explore/junit.js';
import { tempFolder } from '../../support/process.js';

const trial = (resource: string, verdict: string, more: object = {}): any => ({
  action: 'run.services.create',
  resource,
  occurrence: 1,
  effect: 'fail',
  verdict,
  rule: { effect: { type: 'fail' } },
  differences: [],
  runs: [],
  ...more,
});

test('a copy keeps modes, and no link in it leads back to a file of the user', () => {
  const outside = tempFolder({ 'shared.txt': 'original' });
  const root = realpathSync(tempFolder({ 'run.sh': 'original' }));
  chmodSync(join(root, 'run.sh'), 0o755);
  symlinkSync(join(root, 'run.sh'), join(root, 'absolute'));
  symlinkSync(join(outside, 'shared.txt'), join(root, 'outside'));
  symlinkSync('nowhere', join(root, 'broken'));
  symlinkSync('.', join(root, 'loop'));
  const copies = new Copies(root, root);
  onTestFinished(() => copies.removeAll());

  const { cwd } = copies.make('one');
  for (const link of ['absolute', 'outside']) writeFileSync(join(cwd, link), 'changed');
  expect(statSync(join(cwd, 'run.sh')).mode & 0o777).toBe(0o755);
  expect(readFileSync(join(cwd, 'loop/run.sh'), 'utf8')).toBe('changed');
  const untouched = [
    join(root, 'run.sh'),
    join(outside, 'shared.txt'),
    join(copies.make('two').cwd, 'absolute'),
  ];
  expect(untouched.map((file) => readFileSync(file, 'utf8'))).toEqual(['original', 'original', 'original']);
});

test('a copy that is used again shows nothing of its last use', () => {
  const root = realpathSync(
    tempFolder({ edited: 'same', deleted: '', 'folder/file': '', 'kept/file': '', 'node_modules/p': '' }),
  );
  const copies = new Copies(root, root);
  onTestFinished(() => copies.removeAll());
  const contents = (folder: string) =>
    (readdirSync(folder, { recursive: true }) as string[]).sort().map((path) => {
      const stats = statSync(join(folder, path));
      return [path, stats.mode, stats.isFile() && readFileSync(join(folder, path), 'utf8')];
    });

  const used = copies.make('one');
  const fresh = contents(used.cwd);
  const at = (path: string) => join(used.cwd, path);
  writeFileSync(at('edited'), 'size');
  chmodSync(at('kept/file'), 0o700);
  for (const path of ['deleted', 'folder', 'node_modules']) rmSync(at(path), { recursive: true });
  for (const path of ['folder', 'kept/new', '../beside']) writeFileSync(at(path), '');
  used.release();

  const again = copies.make('two');
  expect(contents(again.cwd)).toEqual(fresh);
  expect(readdirSync(join(again.cwd, '..'))).toHaveLength(1);
  rmSync(again.cwd, { recursive: true });
  again.release();
  expect(contents(copies.make('three').cwd)).toEqual(fresh);
});

describe('a baseline', () => {
  test('accepts by pattern, but not a finding whose verdict has changed', () => {
    const baseline = [{ action: 'run.*', resource: 'web-*', verdict: 'stuck' as const }];
    const trials = [trial('web-1', 'stuck'), trial('web-1', 'diverged'), trial('api', 'stuck')];
    expect(trials.map((each) => accepts(baseline, each))).toEqual([true, false, false]);
  });

  test('is updated without losing notes, or findings that were not tried this time', () => {
    const entry = (resource: string, more = {}) => ({
      action: 'run.services.create',
      resource,
      occurrence: 1,
      effect: 'fail',
      verdict: 'stuck',
      ...more,
    });
    const trials = [entry('same', { note: "the provider's" }), entry('mended'), entry('not-tried')];
    const file = join(tempFolder({ 'b.json': JSON.stringify({ trials }) }), 'b.json');
    updateBaseline(file, readBaseline(file, true), [
      trial('same', 'stuck'),
      trial('mended', 'survived'),
      trial('new', 'stuck'),
    ]);
    expect(readBaseline(file, false)).toEqual([trials[0], trials[2], entry('new')]);
  });

  test('that is missing or malformed is refused', () => {
    const folder = tempFolder({ 'b.json': '{"trials": [{}]}' });
    expect(() => readBaseline(join(folder, 'none.json'), false)).toThrow('add --update-baseline');
    expect(() => readBaseline(join(folder, 'b.json'), false)).toThrow('b.json: trials.0.action');
  });
});

test("JUnit XML keeps a command's output as text, and skips what is no pass", () => {
  const runs = [{ step: 'with the fault', exitCode: 1, seconds: 1, output: '</failure> & \x00' }];
  const xml = junitXml([
    trial('"web"', 'stuck', { runs }),
    trial('a', 'not-reached'),
    trial('b', 'stuck', { accepted: true }),
    trial('c', 'survived'),
  ]);
  expect(xml).toContain('tests="4" failures="1" errors="0" skipped="2"');
  expect(xml).toContain('name="fail at run.services.create &#34;web&#34; #1"');
  expect(xml).toContain('&#60;/failure&#62; &#38; \uFFFD');
});
