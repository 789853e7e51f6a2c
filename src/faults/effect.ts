import type * as zod from 'zod';
import type { FaultEffect } from '../contract/faults.js';
import type { Hold } from '../lro/holds.js';
import type { Action } from '../services/action.js';
import type { ApiError } from '../services/api-error.js';

/** How a call ended. */
export interface Outcome {
  readonly body?: unknown;
  readonly error?: ApiError;
  /** Whether the call changed anything. */
  readonly changed: boolean;
  /** The rule that hit it. */
  readonly fault?: { readonly id: string; readonly effect: FaultEffect['type'] };
}

/** What an effect may ask of the handler. */
export interface Injection {
  readonly failure?: string;
  readonly hold?: Hold;
}

/** A call that is about to reach its handler. */
export interface InterceptedCall {
  readonly action: Action;
  readonly resource: string;
  /** Runs the handler. */
  proceed(injection?: Injection): Outcome;
}

/** One type of fault. */
export interface Effect<Spec extends FaultEffect> {
  /** Zod is passed in because it is slow to load, and only a server that is given a rule needs it. */
  schema(z: typeof zod): zod.ZodType<Spec> & zod.core.$ZodTypeDiscriminable;

  /** Says why it cannot be applied to any of these actions, if so. Default: it fits every action. */
  misfit?(spec: Spec, actions: readonly Action[]): string | undefined;

  /** Set if it acts on a change: a call that is refused, or only validated, then does not use the rule up. */
  readonly needsChange?: true;

  apply(spec: Spec, call: InterceptedCall, ruleId: string): Outcome;
}
