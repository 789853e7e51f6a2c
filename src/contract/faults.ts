/** The call is refused in the API's own error format, and nothing changes. */
export interface ErrorEffect {
  type: 'error';
  httpStatus: number;
  /** Google's `status`, Compute's `reason` or Alibaba's `Code`. Default: the usual one for the status. */
  code?: string;
  message?: string;
}

/** The call is carried out at once, and its answer comes late. */
export interface DelayEffect {
  type: 'delay';
  /** On the wall clock, at every pace. */
  ms: number;
}

/** No answer comes, and nothing changes. */
export interface HangEffect {
  type: 'hang';
}

/** The connection is reset, and nothing changes. */
export interface ResetEffect {
  type: 'reset';
}

/** The call is carried out, and the connection closes after half of the answer. */
export interface TruncateEffect {
  type: 'truncate';
}

/** The call is carried out, and the client is not told. */
export interface LostResponseEffect {
  type: 'lost-response';
  /** The error that it gets instead. Default: the connection is reset. */
  httpStatus?: number;
}

/** Calls above a rate get the API's own rate-limit error. */
export interface ThrottleEffect {
  type: 'throttle';
  perMinute: number;
}

/** A read sees the state as it was. */
export interface StaleReadEffect {
  type: 'stale-read';
  /** How far behind it is, on the sandbox's clock. */
  seconds: number;
}

/** The call is accepted and its reconciliation fails. */
export interface FailEffect {
  type: 'fail';
  /** For example `image-not-found`. Each type of resource has a default. */
  reason?: string;
}

/** The call is accepted and its operation stays pending. */
export interface StallEffect {
  type: 'stall';
  /** How many polls see it pending. With neither this nor `seconds`, it lasts until the rule is removed. */
  polls?: number;
  /** The longest that it lasts, on the sandbox's clock. */
  seconds?: number;
}

export type FaultEffect =
  | ErrorEffect
  | DelayEffect
  | HangEffect
  | ResetEffect
  | TruncateEffect
  | LostResponseEffect
  | ThrottleEffect
  | StaleReadEffect
  | FailEffect
  | StallEffect;

export interface FaultRule {
  /** `*` matches any text. What is left out matches everything. */
  match?: {
    action?: string;
    resource?: string;
    /** Matches only polls, by the resource that the polled operation works on. */
    target?: string;
  };
  effect: FaultEffect;
  /** Lets the first N matching calls pass. */
  skip?: number;
  /** Fires at most N times. Default: no end. */
  times?: number;
  /** The chance, from 0 to 1, that a matching call is hit. */
  probability?: number;
}

export interface ActiveFault extends FaultRule {
  id: string;
  /** How many calls the rule has hit. */
  fired: number;
}
