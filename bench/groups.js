import { startEmulator } from '../dist/index.js';
import { interleaved } from './support/measure.js';

const GROUP = 'projects/p/zones/us-central1-a/instanceGroupManagers/web';
const STEPS = 24 * 6;

const PROPERTIES = {
  machineType: 'e2-small',
  disks: [
    { boot: true, initializeParams: { sourceImage: 'projects/debian-cloud/global/images/family/debian-12' } },
  ],
  networkInterfaces: [{}],
};

/**
 * A day of an autoscaled group: a daily wave of load with noise, changed every ten minutes, and at its peak a rolling
 * update with the default budgets of one VM. Gives the CPU seconds of this process, which is client and server both.
 */
async function day(emulator, largest) {
  await emulator.reset();
  const call = async (method, path, body) => {
    const response = await fetch(`${emulator.url}/compute/v1/${path}`, {
      method,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    if (method !== 'GET') await emulator.clock.advance(10);
    return response.json();
  };
  const template = (name) => `projects/p/global/instanceTemplates/${name}`;
  for (const name of ['v1', 'v2'])
    await call('POST', 'projects/p/global/instanceTemplates', { name, properties: PROPERTIES });
  await call('POST', 'projects/p/global/healthChecks', { name: 'alive', type: 'TCP', tcpHealthCheck: {} });
  await call('POST', GROUP.replace('/web', ''), {
    name: 'web',
    targetSize: 1,
    instanceTemplate: template('v1'),
    autoHealingPolicies: [{ healthCheck: 'global/healthChecks/alive' }],
    updatePolicy: { type: 'PROACTIVE' },
  });
  await call('POST', 'projects/p/zones/us-central1-a/autoscalers', {
    name: 'web',
    target: GROUP,
    autoscalingPolicy: { minNumReplicas: 1, maxNumReplicas: largest },
  });

  const started = process.cpuUsage();
  for (let step = 0; step < STEPS; step++) {
    const wave = 0.6 - 0.35 * Math.cos((2 * Math.PI * step) / STEPS) + 0.15 * Math.sin(step * 2.4);
    await emulator.world.load({ resource: GROUP, cpu: 0.6 * largest * wave });
    if (step === STEPS / 2) {
      const { targetSize } = await call('GET', GROUP);
      if (targetSize < 0.9 * largest) throw new Error(`The group has only ${targetSize} VMs at its peak.`);
      await call('PATCH', GROUP, { instanceTemplate: template('v2') });
    }
    await emulator.clock.advance(600);
  }
  const { user, system } = process.cpuUsage(started);

  const { status } = await call('GET', GROUP);
  if (!status.versionTarget.isReached) throw new Error('The rolling update did not finish.');
  return (user + system) / 1e6;
}

export async function run() {
  const emulator = await startEmulator({ pace: 'manual' });
  try {
    const [small, large] = await interleaved(5, [() => day(emulator, 100), () => day(emulator, 1000)]);
    return [
      { what: 'A simulated day of a group of up to 1,000 VMs', value: large, unit: 's of CPU', atMost: 2 },
      {
        what: 'The same, against 100 VMs',
        value: large / small,
        unit: '×',
        atMost: 15,
        detail: `${small.toFixed(2)} s for 100`,
      },
    ];
  } finally {
    await emulator.close();
  }
}
