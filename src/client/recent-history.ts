import type { RecordedEvent, RecordedRequest } from '../contract/history.js';
import { clip } from '../util/text.js';
import type { Sandbox } from './sandbox.js';

/** The last requests and events of a sandbox as text, for the report of a failed test. */
export async function recentHistory(sandbox: Sandbox, count = 20): Promise<string> {
  const [requests, events] = await Promise.all([sandbox.requests(), sandbox.events()]);
  const section = (title: string, lines: readonly string[]): string[] => [
    lines.length > count ? `Last ${count} of ${lines.length} ${title}:` : `${lines.length} ${title}:`,
    ...lines.slice(-count).map((line) => `  ${clip(line.replace(/\p{Cc}+/gu, ' '), 400)}`),
  ];
  return [
    `dryfleet sandbox ${sandbox.name}`,
    ...section('requests', requests.map(requestLine)),
    ...section('events', events.map(eventLine)),
  ].join('\n');
}

function requestLine({ time, status, action, resource, fault, effect, error }: RecordedRequest): string {
  const injected = fault === undefined ? '' : ` [${fault}: ${effect ?? ''}]`;
  return `${time} ${status} ${action} ${resource}${injected}${error?.message ? ` ${error.message}` : ''}`;
}

function eventLine({ time, type, resource, detail }: RecordedEvent): string {
  return `${time} ${type} ${resource}${detail ? ` ${JSON.stringify(detail)}` : ''}`;
}
