/** Start-up, throughput, memory and the cost of a sandbox, with Cloud Run as the API. */
import { setTimeout as sleep } from 'node:timers/promises';
import { interleaved, milliseconds, throughputs } from './support/measure.js';
import { startBare, startDryfleet, using } from './support/servers.js';

export const SERVICES = '/v2/projects/p/locations/us-central1/services';
export const SERVICE = {
  template: { containers: [{ image: 'us-docker.pkg.dev/cloudrun/container/hello' }] },
};

/** From the spawn of the process to the first answer of a cloud API. */
async function startUp() {
  const firstAnswer = (start) => async () => {
    const started = performance.now();
    return using(start(), async (server) => {
      await server.call('GET', SERVICES);
      return performance.now() - started;
    });
  };
  const [bare, ours] = await interleaved(21, [firstAnswer(startBare), firstAnswer(startDryfleet)]);
  const detail = `${ours.toFixed(0)} ms against ${bare.toFixed(0)} ms`;
  return { what: 'Start to first answer', value: ours / bare, unit: '× bare', atMost: 2, detail };
}

function getThroughput() {
  return using(startDryfleet(), async (server) => {
    await server.call('POST', `${SERVICES}?serviceId=web`, SERVICE);
    const path = `${SERVICES}/web`;
    return using(startBare(await server.call('GET', path)), async (baseline) => {
      const [bare, ours] = await throughputs([{ url: baseline.url + path }, { url: server.url + path }]);
      const detail = `${ours.toFixed(0)} against ${bare.toFixed(0)} requests/s`;
      return {
        what: 'GET of a service, journal on',
        value: ours / bare,
        unit: '× bare',
        atLeast: 0.7,
        detail,
      };
    });
  });
}

async function idleMemory() {
  const idle = async (server) => {
    await server.call('POST', `${SERVICES}?serviceId=web`, SERVICE);
    await sleep(1000);
    return server.residentMegabytes();
  };
  const [bare, ours] = [await using(startBare(), idle), await using(startDryfleet(), idle)];
  return {
    what: 'Idle memory, resident',
    value: ours,
    unit: 'MB',
    atMost: 90,
    detail: `bare: ${bare.toFixed(0)} MB`,
  };
}

/** The whole round trip of a sandbox's first request, which is more than the server's own time. */
function newSandbox() {
  return using(startDryfleet(), async (server) => {
    const batch = 500;
    let made = 0;
    const each = (name) => async () =>
      (await milliseconds(async () => {
        for (let index = 0; index < batch; index++)
          await server.call('GET', SERVICES, undefined, { 'x-dryfleet-sandbox': name() });
      })) / batch;
    const [known, fresh] = await interleaved(9, [each(() => 'known'), each(() => `new-${made++}`)]);
    const detail = `${known.toFixed(3)} ms for a sandbox that exists`;
    return { what: 'First request to a new sandbox', value: fresh, unit: 'ms', atMost: 1, detail };
  });
}

export async function run() {
  return [await startUp(), await getThroughput(), await idleMemory(), await newSandbox()];
}
