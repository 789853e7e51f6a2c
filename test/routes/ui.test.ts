import { describe, expect, test } from 'vitest';
import { useSandbox } from '../support/emulator.js';

describe('the pages', () => {
  const cloud = useSandbox({ controlToken: 's3cret' });
  const get = (path: string) => fetch(`${cloud.url}/_dryfleet/${path}`);

  test.each(['ui', 'ui/', 'ui?from=ci', 'docs', 'docs/'])(
    '%s needs no token, and can be neither framed nor scripted inline',
    async (path) => {
      const { status, headers } = await get(path);
      expect([status, headers.get('content-type')]).toEqual([200, 'text/html; charset=utf-8']);
      const policy = headers.get('content-security-policy')!;
      expect(policy.split('; ')).toEqual(
        expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"]),
      );
      expect(policy).not.toContain('unsafe');
    },
  );

  test('are where a browser lands from the bare address, and no API call does', async () => {
    const visit = (search: string, accept: string) =>
      fetch(`${cloud.url}/${search}`, { headers: { accept } });
    expect((await visit('', 'text/html,*/*')).url).toBe(`${cloud.url}/_dryfleet/ui`);
    expect((await visit('', '*/*')).status).toBe(404);
    expect((await visit('?Action=DescribeVpcs', 'text/html,*/*')).redirected).toBe(false);
  });

  test('use only files that the emulator serves', async () => {
    const links = [...(await (await get('ui')).text()).matchAll(/(?:src|href)="([^"]*)"/g)];
    const answers = await Promise.all(links.map(([, link]) => fetch(cloud.url + link)));
    expect(answers.map(({ status, headers }) => `${status} ${headers.get('content-type')}`)).toEqual([
      '200 image/svg+xml; charset=utf-8',
      '200 text/css; charset=utf-8',
      '200 text/javascript; charset=utf-8',
    ]);
  });

  test.each(['main.tsx', '..%2F..%2Fpackage.json', '__proto__'])('have no file %s', async (name) => {
    expect((await get(`ui/${name}`)).status).toBe(404);
  });
});
