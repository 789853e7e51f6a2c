import type { FaultEffect } from '../../contract/faults.js';

export interface Setting {
  readonly label: string;
  readonly isText?: true;
  /** What the field starts with. A setting that has this is required. */
  readonly initial?: number;
}

type Described<Effect> = {
  readonly about: string;
  readonly settings: Record<Exclude<keyof Effect, 'type'>, Setting>;
};

/** What the form asks for each effect. A new effect or setting does not compile until it is here. */
export const EFFECTS: { readonly [Effect in FaultEffect as Effect['type']]: Described<Effect> } = {
  error: {
    about: "The call is refused in the API's own error format, and nothing changes.",
    settings: {
      httpStatus: { label: 'HTTP status', initial: 503 },
      code: { label: 'Error code', isText: true },
      message: { label: 'Message', isText: true },
    },
  },
  fail: {
    about: 'The call is accepted, and its reconciliation fails as the real one does.',
    settings: { reason: { label: 'Reason', isText: true } },
  },
  stall: {
    about: 'The operation stays pending for so long, or else until the rule is removed.',
    settings: { polls: { label: 'Polls' }, seconds: { label: 'Seconds' } },
  },
  delay: {
    about: 'The call is carried out at once, and its answer comes late.',
    settings: { ms: { label: 'Milliseconds', initial: 2000 } },
  },
  throttle: {
    about: "Calls above the rate get the API's own rate-limit error.",
    settings: { perMinute: { label: 'Calls per minute', initial: 10 } },
  },
  'stale-read': {
    about: 'A read sees the state as it was.',
    settings: { seconds: { label: 'Seconds behind', initial: 30 } },
  },
  'lost-response': {
    about: 'The change is made, and the client gets this status, or else a reset connection.',
    settings: { httpStatus: { label: 'HTTP status' } },
  },
  hang: { about: 'No answer comes, and nothing changes.', settings: {} },
  reset: { about: 'The connection is reset, and nothing changes.', settings: {} },
  truncate: { about: 'The call is carried out, and only half of its answer is sent.', settings: {} },
};
