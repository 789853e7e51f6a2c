import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startEmulator, type EmulatorOptions } from '../../src/index.js';
import { withHttp } from '../support/emulator.js';
import { tempFolder } from '../support/process.js';

export function scenarioFile(content: string | Buffer, name = 's.yaml'): string {
  return join(tempFolder({ [name]: content }), name);
}

/** An emulator for one test, and its default sandbox. */
export async function started(options: EmulatorOptions) {
  const emulator = await startEmulator(options);
  onTestFinished(() => emulator.close());
  return { ...withHttp(emulator), emulator };
}
