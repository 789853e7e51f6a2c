import { neverFired } from '../../client/rule-text.js';
import type { ActiveFault } from '../../contract/faults.js';
import type { RecordedEvent, RecordedRequest } from '../../contract/history.js';
import { MISSED_STEP_EVENT, MISSING_REFERENCE_EVENT, TUNNEL_ACTION } from '../../contract/protocol.js';
import { countBy } from '../../util/lists.js';
import { clip } from '../../util/text.js';

/** What happened in a sandbox while a command ran. */
export interface Session {
  readonly requests: readonly RecordedRequest[];
  readonly events: readonly RecordedEvent[];
  readonly faults: readonly ActiveFault[];
  /** The ids of the rules that came from a preset. */
  readonly presetRules?: readonly string[];
  readonly failed: boolean;
}

/** Where `terraform init` and `tofu init` look for providers and modules. */
const REGISTRY = /^(registry\.(terraform\.io|opentofu\.org)|releases\.hashicorp\.com):/;

/** What tools try by themselves and do well without: the providers' start-up probes, and checks for updates. */
const HARMLESS =
  /^(openidconnect\.googleapis\.com|business(\.[\w-]+)?\.aliyuncs\.com|checkpoint-api\.hashicorp\.com):/;

/** gcloud asks whether it runs on a VM, even when it is told not to. */
const METADATA_PROBE = /^\/computeMetadata\//;

const MAX_NAMED = 10;

/** What the user should know once the command has ended. */
export function summarize({ requests, events, faults, presetRules = [], failed }: Session): string[] {
  // A preset has rules for every API, and has done its job if one of them fired.
  const presetFired = faults.some(({ id, fired }) => fired > 0 && presetRules.includes(id));
  const awaited = faults.filter(({ id }) => !presetFired || !presetRules.includes(id));
  const missed = events.filter(({ type }) => type === MISSED_STEP_EVENT);
  return [
    ...notEmulated(requests),
    ...refusedTunnels(requests, failed),
    ...missingReferences(events),
    ...firstFew(neverFired(awaited)),
    ...firstFew(
      missed.map(({ resource, detail }) => `${resource} changed nothing: ${String(detail?.message)}`),
    ),
  ];
}

function notEmulated(requests: readonly RecordedRequest[]): string[] {
  const calls = requests.flatMap(({ action, method, path, error, fault }) => {
    if (METADATA_PROBE.test(path)) return [];
    const named = /^dryfleet does not emulate (.*?)\.?$/s.exec(error?.message ?? '')?.[1];
    return fault === undefined ? (named ?? (action.endsWith('.unknown') ? `${method} ${path}` : [])) : [];
  });
  return calls.length > 0 ? [`not emulated: ${tally(calls)}. See docs/coverage.md.`] : [];
}

function refusedTunnels(requests: readonly RecordedRequest[], failed: boolean): string[] {
  const hosts = requests.filter(({ action }) => action === TUNNEL_ACTION).map(({ resource }) => resource);
  const others = hosts.filter((host) => !HARMLESS.test(host) && !REGISTRY.test(host));
  const lines = [];
  if (others.length > 0) {
    const named = tally(others.map((host) => host.replace(/:443$/, '')));
    lines.push(`refused HTTPS to ${named}. To let the command reach a real host, pass --allow-host.`);
  }
  if (failed && hosts.some((host) => REGISTRY.test(host))) {
    lines.push(
      'downloads are refused under "dryfleet exec". Run "terraform init" first, outside it, or pass --allow-host.',
    );
  }
  return lines;
}

/** What exists in the user's real project does not exist here, which is easily taken for a fault of the emulator. */
function missingReferences(events: readonly RecordedEvent[]): string[] {
  const problems = events
    .filter(({ type }) => type === MISSING_REFERENCE_EVENT)
    .map(({ detail }) => `${String(detail?.reference)} (${String(detail?.reason)})`);
  if (problems.length === 0) return [];
  return [
    `Cloud Run could not use ${firstFew([...new Set(problems)]).join(', ')}. ` +
      'Declare what your project already has in a --scenario file, or pass --lenient to skip these checks.',
  ];
}

/** For example `a (3 times), b`. */
function tally(names: readonly string[]): string {
  const counts = countBy(names, (name) => name);
  return firstFew(
    [...counts].map(([name, count]) => clip(name) + (count > 1 ? ` (${count} times)` : '')),
  ).join(', ');
}

function firstFew(items: readonly string[]): string[] {
  const more = items.length - MAX_NAMED;
  return [...items.slice(0, MAX_NAMED), ...(more > 0 ? [`and ${more} more`] : [])];
}
