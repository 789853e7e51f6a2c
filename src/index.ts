import { connect, type Connection } from './client/connect.js';
import type { EmulatorOptions } from './contract/options.js';
import { DEFAULT_SANDBOX } from './contract/protocol.js';

export { connect, type Connection };
export { ControlError } from './client/control.js';
export type { Sandbox } from './client/sandbox.js';
export type * from './contract/client-options.js';
export type { ClockState, Pace } from './contract/clock.js';
export type * from './contract/faults.js';
export type * from './contract/history.js';
export type * from './contract/options.js';
export type * from './contract/scenario.js';
export type * from './contract/state.js';
export type { Capacity, Incident, Load } from './contract/world.js';

export interface Emulator extends Connection {
  /** Stops the server and ends its connections. */
  close(): Promise<void>;
}

/** Starts an emulator in this process, by default on a free loopback port. */
export async function startEmulator(options: EmulatorOptions = {}): Promise<Emulator> {
  // Imported here so that a program that only connects does not load the server.
  const { startServer } = await import('./server.js');
  const server = await startServer(options);
  return {
    ...connect(server.url, { sandbox: DEFAULT_SANDBOX, controlToken: options.controlToken }),
    close: () => server.close(),
  };
}
