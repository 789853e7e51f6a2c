import { randomUUID } from 'node:crypto';
import { test as base, type TestAPI } from 'vitest';
import { recentHistory } from './client/recent-history.js';
import { CONTROL_PREFIX } from './contract/protocol.js';
import { connect, startEmulator, type Connection, type EmulatorOptions, type Sandbox } from './index.js';

export interface DryfleetFixtures {
  /** Shared by the tests of a file. */
  emulator: Connection;
  /** The test's own. If the test fails, its last requests and events are printed. */
  sandbox: Sandbox;
}

/** A `test` whose emulator starts with these options, or is the running one at `url`. */
export function createTest(
  options: EmulatorOptions | { url: string; controlToken?: string } = {},
): TestAPI<DryfleetFixtures> {
  return base.extend<DryfleetFixtures>({
    emulator: [
      // eslint-disable-next-line no-empty-pattern -- Vitest reads the fixtures that this one needs from the pattern.
      async ({}, use) => {
        if ('url' in options) return use(connect(options.url, options));
        const emulator = await startEmulator(options);
        await use(emulator);
        await emulator.close();
      },
      { scope: 'file' },
    ],

    async sandbox({ emulator, task }, use) {
      const words = task.name
        .replace(/\W+/g, '-')
        .replace(/^[-_]+|-$/g, '')
        .slice(0, 60);
      const sandbox = emulator.sandbox(`${words || 'test'}-${randomUUID().slice(0, 8)}`);
      await sandbox.reset();
      await use(sandbox);
      if (task.result?.state !== 'fail') return emulator.sandboxes.drop(sandbox.name);
      // The sandbox is kept, so that on a running server it can be looked at in the dashboard.
      const link = 'url' in options ? `\nSee ${sandbox.url}${CONTROL_PREFIX}/ui#sandbox=${sandbox.name}` : '';
      console.error((await recentHistory(sandbox)) + link);
    },
  });
}

const url = process.env.DRYFLEET_URL;

/** Uses the emulator at `DRYFLEET_URL` if that is set, and otherwise starts one. */
export const test: TestAPI<DryfleetFixtures> = createTest(url ? { url } : {});
