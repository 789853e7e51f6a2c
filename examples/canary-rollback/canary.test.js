import { ServicesClient } from '@google-cloud/run';
import { test } from 'dryfleet/vitest';
import { expect } from 'vitest';
import { canary } from './canary.js';

const parent = 'projects/shop/locations/us-central1';
const name = `${parent}/services/web`;

async function deployed(sandbox) {
  const client = new ServicesClient(sandbox.clientOptions('google-rest'));
  const service = { template: { containers: [{ image: 'gcr.io/shop/web:1' }] } };
  const [operation] = await client.createService({ parent, serviceId: 'web', service });
  await operation.promise();
  return client;
}

test('a healthy canary gets all the traffic', async ({ sandbox }) => {
  const client = await deployed(sandbox);
  expect(await canary(client, name, 'gcr.io/shop/web:2', () => true)).toBe('promoted');

  const [service] = await client.getService({ name });
  expect(service.trafficStatuses).toMatchObject([
    { revision: expect.stringMatching(/^web-00002-/), percent: 100 },
  ]);
});

test('a canary that does not start is rolled back', async ({ sandbox }) => {
  const client = await deployed(sandbox);
  await sandbox.faults.add({
    match: { action: 'run.services.patch' },
    effect: { type: 'fail', reason: 'container-failed-to-start' },
    times: 1,
  });
  expect(await canary(client, name, 'gcr.io/shop/web:2', () => true)).toBe('rolled back');

  const [service] = await client.getService({ name });
  expect(service.trafficStatuses).toMatchObject([
    { revision: expect.stringMatching(/^web-00001-/), percent: 100 },
  ]);
  expect(service.terminalCondition.state).toBe('CONDITION_SUCCEEDED');
});
