const assert = require('node:assert/strict');
const { test } = require('node:test');
const { startEmulator } = require('dryfleet');

const ZONE = 'projects/shop/zones/us-central1-a';
const GROUP = `${ZONE}/instanceGroupManagers/web`;

/** The policy under test. */
const autoscalingPolicy = {
  minNumReplicas: 2,
  maxNumReplicas: 20,
  cpuUtilization: { utilizationTarget: 0.6 },
};

test('the group grows for a spike, and shrinks only after ten quiet minutes', async (t) => {
  const emulator = await startEmulator({ pace: 'manual' });
  t.after(() => emulator.close());
  const { clock, world } = emulator;

  const url = (path) => `${emulator.url}/compute/v1/${path}`;
  const size = async () => (await (await fetch(url(GROUP))).json()).targetSize;
  async function insert(collection, resource) {
    const response = await fetch(url(collection), { method: 'POST', body: JSON.stringify(resource) });
    assert.equal(response.status, 200, await response.text());
    await clock.advance(120);
  }

  await insert('projects/shop/global/instanceTemplates', {
    name: 'web',
    properties: {
      machineType: 'e2-small',
      disks: [
        {
          boot: true,
          initializeParams: { sourceImage: 'projects/debian-cloud/global/images/family/debian-12' },
        },
      ],
      networkInterfaces: [{}],
    },
  });
  await insert(`${ZONE}/instanceGroupManagers`, {
    name: 'web',
    instanceTemplate: 'global/instanceTemplates/web',
    targetSize: 2,
  });
  await insert(`${ZONE}/autoscalers`, { name: 'web', target: GROUP, autoscalingPolicy });

  // The work of four and a half busy VMs needs eight at 60 %.
  await world.load({ resource: GROUP, cpu: 4.5 });
  await clock.advance(300);
  assert.equal(await size(), 8);

  await world.load({ resource: GROUP, cpu: 0.5 });
  await clock.advance(9 * 60);
  assert.equal(await size(), 8);
  await clock.advance(2 * 60);
  assert.equal(await size(), 2);
});
