import type { ActiveFault } from '../../contract/faults.js';
import { isFailedCall, type RecordedEvent, type RecordedRequest } from '../../contract/history.js';
import type { ResourceOutline } from '../../contract/inspection.js';
import { TUNNEL_ACTION } from '../../contract/protocol.js';
import { groupBy } from '../../util/lists.js';
import { isWithin } from '../../util/text.js';
import { plural, settingsText, shortName } from './format.js';
import { linkTo, requestLink, resourceLink } from './place.js';

/** One thing that may have made a test fail. */
export interface Finding {
  /** `note` is for what passing tests have too. */
  readonly tone: 'failed' | 'pending' | 'injected' | 'note';
  readonly title: string;
  readonly link: string;
  readonly message?: string;
  readonly times?: number;
  /** The call at which a fault rule caused it. */
  readonly cause?: RecordedRequest;
}

/** The calls and events are those that tell of a problem, newest first. */
export interface Evidence {
  readonly resources: readonly ResourceOutline[];
  readonly calls: readonly RecordedRequest[];
  readonly events: readonly RecordedEvent[];
  readonly faults: readonly ActiveFault[];
}

const ORDER: readonly Finding['tone'][] = ['failed', 'pending', 'injected', 'note'];

/** The likeliest causes first. */
export function findings(evidence: Evidence): Finding[] {
  const ofResources = [...troubledResources(evidence), ...pastFailures(evidence)];
  const explained = new Set(ofResources.map(({ cause }) => cause));
  const calls = evidence.calls.filter((call) => !explained.has(call));
  const all = [...ofResources, ...troubledCalls(calls), ...idleRules(evidence.faults)];
  return ORDER.flatMap((tone) => all.filter((finding) => finding.tone === tone));
}

function causeOf(resource: string, effect: string, { calls }: Evidence): RecordedRequest | undefined {
  return calls.find((call) => call.effect === effect && isWithin(resource, call.resource));
}

/** A revision that fails with its service is one finding, not two. */
function troubledResources(evidence: Evidence): Finding[] {
  const troubled = evidence.resources.filter(({ state }) => state !== 'ready');
  const followsParent = ({ name, state }: ResourceOutline): boolean =>
    troubled.some((other) => other.name !== name && other.state === state && isWithin(name, other.name));
  return troubled
    .filter((resource) => !followsParent(resource))
    .map(({ name, state, message }) => ({
      tone: state === 'failed' ? 'failed' : 'pending',
      title: `${shortName(name)} ${state === 'failed' ? 'has failed' : 'is not ready yet'}`,
      link: resourceLink(name),
      message,
      cause: causeOf(name, state === 'failed' ? 'fail' : 'stall', evidence),
    }));
}

/** A test's clean-up deletes what failed, and then only the events tell of it. */
function pastFailures(evidence: Evidence): Finding[] {
  const failed = evidence.resources.filter(({ state }) => state === 'failed');
  const past = evidence.events.filter(({ resource }) => !failed.some(({ name }) => isWithin(resource, name)));
  const told = groupBy(past, ({ resource }) => resource).map(([, [latest]]) => latest);
  const followsParent = ({ resource }: RecordedEvent): boolean =>
    told.some((other) => other.resource !== resource && isWithin(resource, other.resource));
  return told
    .filter((event) => !followsParent(event))
    .map(({ type, resource, detail }) => ({
      tone: 'failed',
      title: `${shortName(resource)} had a failure: ${type}`,
      link: linkTo({ view: 'events', search: resource }),
      message: String(detail?.message ?? settingsText(detail)),
      cause: causeOf(resource, 'fail', evidence),
    }));
}

function troubledCalls(calls: readonly RecordedRequest[]): Finding[] {
  const alike = groupBy(calls, ({ action, resource, status, fault }) =>
    [action, resource, status, fault].join(),
  );
  return alike.map(([, [call, ...earlier]]) => ({
    ...describeCall(call),
    link: requestLink(call.id),
    times: earlier.length + 1,
    cause: call.fault === undefined ? undefined : call,
  }));
}

function describeCall(call: RecordedRequest): Pick<Finding, 'tone' | 'title' | 'message'> {
  const { action, resource, status, error, fault } = call;
  if (action === TUNNEL_ACTION) {
    const message =
      'Its traffic for that host does not go to the emulator. If it may go out, pass --allow-host.';
    return { tone: 'failed', title: `A client tried to reach ${resource}`, message };
  }
  const subject = resource === '' ? action : `${action} on ${shortName(resource)}`;
  const outcome = isFailedCall(call) ? `got ${status === 0 ? 'no answer' : status}` : 'was hit by a fault';
  // Clients read what is not there to see whether to create it, and to see that a delete has ended.
  const ordinary = status === 404 && /\.(get|describe)\w*$/i.test(action);
  const tone = fault !== undefined ? 'injected' : ordinary ? 'note' : 'failed';
  return { tone, title: `${subject} ${outcome}`, message: error?.message };
}

function idleRules(faults: readonly ActiveFault[]): Finding[] {
  return faults
    .filter(({ fired }) => fired === 0)
    .map(({ id, effect, match = {}, skip }) => ({
      tone: 'note',
      title: `${id} has never fired`,
      link: linkTo({ view: 'faults' }),
      message: `It is to inject ${effect.type} into ${Object.values(match).join(' on ') || 'any call'}${
        skip ? `, after ${plural(skip, 'matching call')}` : ''
      }.`,
    }));
}
