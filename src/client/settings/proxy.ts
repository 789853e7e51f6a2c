import type { Target, Variables } from './target.js';

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];
const HOST_PATTERN = /^(\*|(\*?\.)?[\w-]+(\.[\w-]+)*(:\d+|\/\d+)?|[\da-f:]+|\[[\da-f:]+\](:\d+)?)$/i;

/**
 * Makes the emulator the HTTPS proxy. It refuses every tunnel, so a call that no endpoint setting covers
 * fails instead of reaching the real cloud.
 */
export function proxyVariables({ url, credential }: Target, allowHosts: readonly string[]): Variables {
  const { host, hostname } = new URL(url);
  // The user name tells the emulator in whose journal to note a refusal.
  const proxy = `http://${credential}:fake@${host}`;
  // The alicloud provider skips the proxy only for the exact host and port.
  const direct = [...new Set([...LOOPBACK, hostname, host, ...allowHosts.map(noProxyEntry)])];
  const noProxy = direct.includes('*') ? '*' : direct.join(',');
  return { HTTPS_PROXY: proxy, https_proxy: proxy, NO_PROXY: noProxy, no_proxy: noProxy };
}

/** `.example.com` is the spelling of `*.example.com` that Go, Python and curl all understand. */
function noProxyEntry(pattern: string): string {
  if (!HOST_PATTERN.test(pattern)) {
    throw new RangeError(
      `Cannot allow the host ${JSON.stringify(pattern)}: give a name, or *.NAME for all below it.`,
    );
  }
  return pattern.replace(/^\*\./, '.');
}
