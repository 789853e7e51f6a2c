import { chromium, type Browser } from 'playwright-core';
import { findProgram } from './programs.js';

export const CHROMIUM =
  process.env.CHROMIUM_PATH ??
  ['chromium', 'chromium-browser', 'google-chrome'].map(findProgram).find(Boolean);

/** A headless browser that can resolve no name, so that it reaches nothing but loopback. */
export function launchChromium(): Promise<Browser> {
  if (CHROMIUM === undefined) throw new Error('Chromium is missing. Install it, or set CHROMIUM_PATH.');
  return chromium.launch({
    executablePath: CHROMIUM,
    args: [
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--no-proxy-server',
      '--disable-quic',
      '--disable-gpu',
    ],
  });
}
