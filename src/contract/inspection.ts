import type { ClockState } from './clock.js';
import type { ActiveFault } from './faults.js';
import type { ResourceSummary } from './state.js';

/** One line of `GET /sandboxes`. */
export interface SandboxListing {
  name: string;
  /** How many cloud calls it has had since its last reset, and how many of them got an error or no answer. */
  calls: number;
  failedCalls: number;
  idleSeconds: number;
}

/** What `GET /sandboxes/NAME` says. It is cheap whatever the sandbox holds, so it can be polled. */
export interface SandboxStatus extends SandboxListing {
  clock: ClockState;
  faults: ActiveFault[];
  /** Each differs from before once the resources, or the journal and events, have changed. */
  stamps: { state: string; history: string };
}

/** A resource without its bodies. */
export type ResourceOutline = Pick<ResourceSummary, 'name' | 'type' | 'state' | 'message'>;

/** How many resources of one type are in each state. */
export type TypeCount = { type: string } & Record<ResourceSummary['state'], number>;

/** One line of `GET /apis`. */
export interface ApiListing {
  id: string;
  title: string;
  /** Those that are emulated, each with the reasons that a `fail` fault may give. */
  actions: { name: string; failures?: readonly string[] }[];
}
