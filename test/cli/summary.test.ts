import { expect, test } from 'vitest';
import { summarize } from '../../src/cli/exec/summary.js';
import { dryfleet } from '../support/cli.js';
import { tempFolder } from '../support/process.js';

const SCENARIO = `
faults:
  - { match: { action: run.services.list }, effect: { type: error, httpStatus: 501 } }
  - { match: { action: run.jobs.create, resource: '*/migrate' }, effect: { type: fail } }
timeline:
  - { at: 0, load: { resource: web, cpu: 1 } }
`;

/** Tunnels are asked of the emulator, which refuses each, so none of these hosts is reached. */
const SCRIPT = `
const http = require('node:http');
const send = (options) => new Promise((done) =>
  http.request(process.env.DRYFLEET_URL, { agent: false, ...options }, (reply) => done(reply.resume()))
    .on('connect', (reply, socket) => done(socket.destroy())).end());
(async () => {
  const parent = '/v2/projects/p/locations/us-central1';
  for (const path of ['/services', '/instances', '/instances']) await send({ path: parent + path });
  for (const host of ['openidconnect.googleapis.com', 'pubsub.googleapis.com']) await send({ method: 'CONNECT', path: host + ':443' });
})();
`;

test('exec ends with what was not emulated, the tunnels that matter, and what never happened', async () => {
  const cwd = tempFolder({ 's.yaml': SCENARIO, 'calls.cjs': SCRIPT });
  const result = await dryfleet(['exec', '--scenario', 's.yaml', '--', process.execPath, 'calls.cjs'], {
    cwd,
  });
  expect(result).toMatchObject({ code: 0, stdout: '' });
  expect(result.stderr.trim().split('\n')).toEqual([
    'dryfleet: not emulated: run.instances.list (2 times). See docs/coverage.md.',
    'dryfleet: refused HTTPS to pubsub.googleapis.com. To let the command reach a real host, pass --allow-host.',
    'dryfleet: fault-2 never fired: fail on run.jobs.create */migrate',
    'dryfleet: timeline[0] changed nothing: There is no group or application "web".',
  ]);
});

test("a preset's rules are named only if none of them fired", () => {
  const rule = (id: string, fired: number) => ({ id, fired, effect: { type: 'reset' } }) as const;
  const lines = (fired: number) =>
    summarize({
      requests: [],
      events: [],
      faults: [rule('a', fired), rule('b', 0), rule('own', 0)],
      presetRules: ['a', 'b'],
      failed: false,
    });
  expect(lines(1)).toEqual(['own never fired: reset on *']);
  expect(lines(0)).toHaveLength(3);
});
