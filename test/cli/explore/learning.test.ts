import { describe, expect, test } from 'vitest';
import { learnExpectation } from '../../../src/cli/explore/expectation.js';
import { learnNames } from '../../../src/cli/explore/names.js';
import { planTrials } from '../../../src/cli/explore/plan.js';
import type { ResourceSummary } from '../../../src/index.js';
import { loadApi } from '../../../src/services/apis.js';

describe('names', () => {
  const learned = (first: string[], second: string[]) => {
    const stable = learnNames(
      first.map((name) => ['kind', name]),
      second.map((name) => ['kind', name]),
    );
    return (name: string) => stable('kind', name);
  };

  test.for([
    ['s/web-a1b2', 's/web-a9c2', 's/web-ffff', 's/web-*'],
    ['s/happy-cat-web', 's/sad-dog-web', 's/red-fox-web', 's/*-web'],
    ['s/web-2026-01-31-09-30-05', 's/web-2026-01-31-09-30-07', 's/web-2026-01-31-09-31-00', 's/web-*'],
    [
      's/web-20260131093005000000001',
      's/web-20260131093007000000001',
      's/web-20260131100000000000001',
      's/web-*',
    ],
    ['p/x1/s/web', 'p/y2/s/web', 'p/z3/s/web', 'p/*/s/web'],
  ])('%s and %s make %s %s', ([first, second, later, pattern]) => {
    expect(learned([first!], [second!])(later!)).toBe(pattern);
  });

  test('pairs each name with its like, and leaves fixed and unknown names alone', () => {
    const stable = learned(['s/web-a1', 's/api-b2', 's/web-db'], ['s/web-db', 's/api-c3', 's/web-d4']);
    expect(['s/web-x', 's/api-y', 's/web-db', 's/other'].map(stable)).toEqual([
      's/web-*',
      's/api-*',
      's/web-db',
      's/other',
    ]);
  });
});

describe('the final state', () => {
  const service = (uid: string, more: object = {}, summary: object = {}): ResourceSummary => ({
    name: 'web',
    type: 'run.services',
    state: 'ready',
    body: { uid, generation: '1', image: 'v2', labels: { time: 'day' }, builds: { [uid]: true }, ...more },
    policy: { bindings: [{ members: ['allUsers'] }] },
    ...summary,
  });
  const other = (type: string, name: string, state = 'ready') =>
    ({ type, name, state, body: {} }) as ResourceSummary;
  const differences = learnExpectation(
    [service('a'), other('run.executions', 'job-a')],
    [service('b'), other('run.executions', 'job-b')],
    [service('a', { paused: true })],
  );
  const ran = other('run.executions', 'job-c');

  test('is the same after a harmless retry', () => {
    const history = [other('run.revisions', 'web-1', 'failed'), other('run.executions', 'job-x', 'failed')];
    expect(differences([service('c', { generation: '3', redeploy: 'forced' }), ran, ...history])).toEqual([]);
  });

  test.for<[string, ResourceSummary[], object]>([
    ['a missing resource', [ran], { kind: 'missing', resource: 'web' }],
    ['one left over', [service('c'), ran, other('run.jobs', 'tmp')], { kind: 'left-over', resource: 'tmp' }],
    [
      'a job that ran twice',
      [service('c'), ran, other('run.executions', 'job-d')],
      { kind: 'duplicated', resource: 'job-*' },
    ],
    [
      'one that is pending',
      [service('c', {}, { state: 'pending' }), ran],
      { kind: 'not-ready', detail: 'pending' },
    ],
    [
      'an old value',
      [service('c', { image: 'v1' }), ran],
      { kind: 'changed', detail: 'image is "v1", expected "v2"' },
    ],
    [
      'a field that was to be removed',
      [service('c', { paused: true }), ran],
      { detail: 'paused is true, expected not set' },
    ],
    [
      'a label with the name of a timestamp',
      [service('c', { labels: {} }), ran],
      { detail: 'labels.time is not set, expected "day"' },
    ],
    [
      'a grant that was not made',
      [service('c', {}, { policy: undefined }), ran],
      { detail: expect.stringContaining('policy.bindings[0].members[0]') },
    ],
  ])('differs by %s', ([, resources, difference]) => {
    expect(differences(resources)).toMatchObject([difference]);
  });
});

test('the plan does not depend on the order of parallel calls, nor hold a call that only one run made', async () => {
  const { actions } = await loadApi('run');
  const create = (resource: string) => ({ action: 'run.services.create', resource, status: 200 });
  const poll = (resource: string, target: string) => ({
    action: 'run.operations.get',
    resource,
    target,
    status: 200,
  });
  const runs = [
    [create('a'), create('b'), poll('op1', 'a'), poll('op2', 'b'), poll('op2', 'b'), poll('op2', 'b')],
    [
      create('b'),
      poll('op3', 'b'),
      poll('op3', 'b'),
      create('a'),
      poll('op4', 'a'),
      { action: 'proxy.connect', resource: 'x:443', status: 403 },
    ],
  ].map((requests) => ({ requests, resources: [], seconds: 1 }) as any);
  const plan = (first: any, second: any) =>
    planTrials([first, second], { actions, effects: [{ type: 'reset' }] });
  expect(plan(runs[0], runs[1])).toEqual(plan(runs[1], runs[0]));
  expect(
    plan(runs[0], runs[1]).map(({ rule }) => [
      rule.match?.resource ?? `poll ${rule.match?.target}`,
      rule.skip,
    ]),
  ).toEqual([
    ['a', 0],
    ['b', 0],
    ['poll a', 0],
    ['poll b', 0],
    ['poll b', 1],
  ]);
});
