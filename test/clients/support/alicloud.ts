import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { TestContext } from 'vitest';
import type { RecordedRequest } from '../../../src/index.js';
import { tempFolder } from '../../support/process.js';
import { need } from './programs.js';
import { workspace, type Workspace } from './terraform.js';

const PLATFORM = `${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}`;

/** A workspace with the alicloud provider. `ALICLOUD_PROVIDER_DIR` holds its binary, or is a plugin mirror. */
export function alicloudWorkspace(context: TestContext, hcl: string): Promise<Workspace> {
  const folder = resolve(
    need(context, process.env.ALICLOUD_PROVIDER_DIR, 'ALICLOUD_PROVIDER_DIR', { inCi: false }),
  );
  const binary = readdirSync(folder).find((name) => name.startsWith('terraform-provider-alicloud'));
  if (!binary) return workspace(context, hcl, { pluginDir: folder });
  const pluginDir = tempFolder();
  const place = join(pluginDir, 'registry.terraform.io/aliyun/alicloud/1.246.0', PLATFORM);
  mkdirSync(place, { recursive: true });
  symlinkSync(join(folder, binary), join(place, binary));
  return workspace(context, hcl, { pluginDir });
}

/**
 * With `RECORD_ALICLOUD=1`, keeps the provider's calls as the fixture that `npm test` replays: each call's
 * parameters and status, and the ids that it was given. A read is kept only the first time after a change.
 */
export function record(name: string, requests: readonly RecordedRequest[]): void {
  if (!process.env.RECORD_ALICLOUD) return;
  const reads = new Set<string>();
  const lines = requests.flatMap(({ action, method, path, query = {}, status, response, resource }) => {
    const params = { ...query, Action: undefined, Version: undefined, ClientToken: undefined };
    const call = JSON.stringify([action, params, status]);
    if (/\.(Describe|List)/.test(action)) {
      if (reads.has(`${resource} ${call}`)) return [];
      reads.add(`${resource} ${call}`);
    } else for (const read of reads) if (read.startsWith(`${resource} `)) reads.delete(read);
    const answer = (response as any)?.Data ?? response ?? {};
    const made = Object.entries(answer).filter(
      ([key, id]) => /^(?!Namespace)\w+Id$/.test(key) && !call.includes(String(id)),
    );
    const ids = /\.(Create|Deploy)/.test(action) && made.length > 0 ? Object.fromEntries(made) : undefined;
    return [JSON.stringify({ action, method, path, params, status, ids })];
  });
  const folder = join(import.meta.dirname, '../../fixtures/alicloud');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.json`), `[\n${lines.join(',\n')}\n]\n`);
}
