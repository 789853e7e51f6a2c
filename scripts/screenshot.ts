/** Writes `docs/dashboard.png`. With `--all FOLDER` it writes every view in both themes there instead. */
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startEmulator } from '../src/index.js';
import { launchChromium } from '../test/clients/support/chromium.js';
import { DEMO, demoApplication, demoGroup, demoService } from './demo-sandbox.js';

const SANDBOX = 'ui#sandbox=canary-rollout';
const VIEWS = {
  overview: SANDBOX,
  resources: `${SANDBOX}&view=resources`,
  service: `${SANDBOX}&view=resources&resource=${DEMO.service}`,
  group: `${SANDBOX}&view=resources&resource=${DEMO.group}`,
  application: `${SANDBOX}&view=resources&resource=${DEMO.application}`,
  requests: `${SANDBOX}&view=requests`,
  request: `${SANDBOX}&view=requests&request=4`,
  events: `${SANDBOX}&view=events`,
  faults: `${SANDBOX}&view=faults`,
  world: `${SANDBOX}&view=world`,
  sandboxes: 'ui#view=sandboxes',
  empty: 'ui#sandbox=default',
  docs: 'docs#api=run',
};

const { all } = parseArgs({ options: { all: { type: 'string' } } }).values;
const browser = await launchChromium();
const emulator = await startEmulator({ pace: 'manual' });

try {
  const sandbox = emulator.sandbox('canary-rollout');
  for (const fill of [demoService, demoApplication, demoGroup]) await fill(sandbox);
  const page = await browser.newPage({ viewport: { width: 1240, height: all === undefined ? 736 : 960 } });
  for (const [name, view] of Object.entries(all === undefined ? { group: VIEWS.group } : VIEWS)) {
    await page.goto('about:blank');
    await page.goto(`${emulator.url}/_dryfleet/${view}`, { waitUntil: 'networkidle' });
    await page.locator('.card').first().waitFor();
    if (name === 'docs') await page.locator('.operation summary').first().click();
    for (const colorScheme of all === undefined ? (['light'] as const) : (['light', 'dark'] as const)) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({
        path: all === undefined ? 'docs/dashboard.png' : join(all, `${name}-${colorScheme}.png`),
      });
    }
  }
} finally {
  await browser.close();
  await emulator.close();
}
