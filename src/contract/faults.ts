/** The call is refused in the API's own error format, and nothing changes. */
export interface ErrorEffect {
  type: 'error';
  httpStatus: number;
  /** Google's `status`, Compute's `reason` or Alibaba's `Code`. Default: the usual one for the status. */
  code?: string;
  message?: string;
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
  /** How many polls see it pending. Default: until the rule is removed. */
  polls?: number;
}

export type FaultEffect = ErrorEffect | FailEffect | StallEffect;

export interface FaultRule {
  /** `*` matches any text. What is left out matches everything. */
  match?: { action?: string; resource?: string };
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
