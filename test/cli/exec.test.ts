import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dryfleet, launch } from '../support/cli.js';
import { useSandbox } from '../support/emulator.js';
import { cleanEnv, tempFolder } from '../support/process.js';

const node = (script: string) => ['--', process.execPath, '-e', script];

async function childEnv(flags: string[], env: Record<string, string> = {}) {
  const result = await dryfleet(['exec', ...flags, ...node('console.log(JSON.stringify(process.env))')], {
    env: cleanEnv(env),
  });
  return JSON.parse(result.stdout);
}

describe('dryfleet exec', () => {
  const cloud = useSandbox();

  test('runs the command against a private emulator, adds no output, and passes on the exit code', async () => {
    const script =
      'fetch(`${process.env.DRYFLEET_URL}/_dryfleet/clock`).then((r) => r.json()).then(({ pace }) => { console.log(pace); process.exit(7); })';
    expect(await dryfleet(['exec', '--pace', 'manual', ...node(script)])).toMatchObject({
      code: 7,
      stdout: 'manual\n',
      stderr: '',
    });
  });

  test('fails closed, and never takes DRYFLEET_URL for --url', async () => {
    const env = await childEnv(['--allow-host', '*.example.com'], {
      DRYFLEET_URL: cloud.url,
      GOOGLE_CREDENTIALS: 'real',
      GOOGLE_APPLICATION_CREDENTIALS: '/real.json',
      NO_PROXY: '*',
    });
    const { host } = new URL(env.DRYFLEET_URL);
    expect(env.DRYFLEET_URL).not.toBe(cloud.url);
    expect(env).toMatchObject({
      GOOGLE_CREDENTIALS: '',
      GOOGLE_OAUTH_ACCESS_TOKEN: 'sandbox-default',
      GCE_METADATA_ROOT: host,
    });
    expect(existsSync(env.GOOGLE_APPLICATION_CREDENTIALS)).toBe(true);
    expect(new URL(env.HTTPS_PROXY).host).toBe(host);
    expect(env.NO_PROXY).toBe(`localhost,127.0.0.1,::1,${host},.example.com`);
  });

  test('with --url uses a running emulator, and with --no-proxy leaves the proxy alone', async () => {
    const env = await childEnv(['--url', cloud.url, '--sandbox', 'mine', '--no-proxy'], {
      HTTPS_PROXY: 'http://127.0.0.1:1',
    });
    expect(env).toMatchObject({
      DRYFLEET_URL: cloud.url,
      DRYFLEET_SANDBOX: 'mine',
      HTTPS_PROXY: 'http://127.0.0.1:1',
    });
  });

  test('passes on a signal, and reports death by one as a shell would', async () => {
    const { child } = await launch(['exec', ...node('console.log("ready"); setInterval(() => {}, 1000)')]);
    child.kill('SIGTERM');
    expect(await once(child, 'exit')).toEqual([143, null]);
  });

  test('names Windows line endings as what may keep a script from starting', async () => {
    const cwd = tempFolder({ 'deploy.sh': '#!/bin/sh\r\ntrue\r\n' });
    chmodSync(join(cwd, 'deploy.sh'), 0o755);
    expect(await dryfleet(['exec', '--', './deploy.sh'], { cwd })).toMatchObject({
      code: 127,
      stderr: expect.stringContaining('Windows line endings'),
    });
  });

  test.each([
    [['--', 'no-such-command'], 127, 'command not found'],
    [['--', 'true && true'], 127, 'put "sh -c" before it'],
    [['--url', 'http://127.0.0.1:4680', '--pace', 'manual', '--', 'true'], 1, 'cannot be used with --url'],
    [['--sandbox', 'a b', '--', 'true'], 1, 'Invalid sandbox name'],
  ])('%j ends with %i', async (args, code, message) => {
    expect(await dryfleet(['exec', ...args])).toMatchObject({
      code,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  test('refuses a folder with real Terraform state, without running the command', async () => {
    const state = {
      version: 4,
      resources: [
        {
          mode: 'managed',
          type: 'google_sql_database',
          name: 'live',
          instances: [{ attributes: { id: 'db' } }],
        },
      ],
    };
    const cwd = tempFolder({ 'terraform.tfstate': JSON.stringify(state) });
    const refused = await dryfleet(['exec', '--', 'echo', 'ran'], { cwd });
    expect(refused).toMatchObject({ code: 1, stdout: '' });
    expect(refused.stderr).toMatch(
      /not made under dryfleet \(google_sql_database.live\)[^]*--allow-existing-state/,
    );
    expect((await dryfleet(['exec', '--allow-existing-state', '--', 'echo', 'ran'], { cwd })).stdout).toBe(
      'ran\n',
    );
  });
});
