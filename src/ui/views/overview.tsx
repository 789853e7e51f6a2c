import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TypeCount } from '../../contract/inspection.js';
import { DEFAULT_SANDBOX } from '../../contract/protocol.js';
import { sumOf } from '../../util/lists.js';
import { findings, type Finding } from '../data/findings.js';
import { number, plural } from '../data/format.js';
import { linkTo, requestLink } from '../data/place.js';
import { useCounts, useEvents, useRequests, useResources, useStatus } from '../data/sandbox.js';
import { Badge, type Tone } from '../parts/badge.js';
import { Code } from '../parts/code.js';
import { CallTable } from '../parts/history-tables.js';
import { Icon } from '../parts/icon.js';
import { Card, Empty, Heading } from '../parts/layout.js';
import { More } from '../parts/table.js';

const FIRST_FINDINGS = 6;

export function Overview(): VNode | null {
  const { calls, faults, clock } = useStatus();
  const counts = useCounts();
  const resources = useResources({ brief: true, limit: 100 })?.items;
  const problems = useRequests({ problems: true, limit: 500 })?.items;
  const events = useEvents({ problems: true, limit: 100 })?.items;
  const latest = useRequests({ limit: 8 })?.items;
  const [showsAll, setShowsAll] = useState(false);
  if (!counts || !resources || !problems || !events || !latest) return null;
  if (calls === 0 && counts.length === 0 && faults.length === 0) return <Welcome />;

  const all = findings({ resources, calls: problems, events, faults });
  const page = { items: showsAll ? all : all.slice(0, FIRST_FINDINGS), total: all.length };
  const waits = clock.pace === 'manual' && counts.some(({ pending }) => pending > 0);
  return (
    <>
      <Heading title="Overview" />
      <Totals counts={counts} />
      <Card
        title="What went wrong"
        aside={waits && <span class="faint">Pending work waits until you advance the clock.</span>}
      >
        {all.every(({ tone }) => tone === 'note') && (
          <p class="finding ready">
            <Icon name="ready" /> No resource has failed, none is pending, and no change was refused.
          </p>
        )}
        <ul>{page.items.map(findingItem)}</ul>
        <More page={page} onMore={() => setShowsAll(true)} />
      </Card>
      <Card title="Latest requests" aside={<a href={linkTo({ view: 'requests' })}>All requests</a>}>
        {latest.length > 0 ? <CallTable calls={latest} /> : <Empty>No client has called yet.</Empty>}
      </Card>
    </>
  );
}

function findingItem({ tone, title, link, message, times = 1, cause }: Finding): VNode {
  return (
    <li key={link + title} class={`finding ${tone}`}>
      <Icon name={tone} />
      <div>
        <a href={link}>{title}</a> {times > 1 && <span class="faint">{plural(times, 'time')}</span>}
        {message && <p>{message}</p>}
      </div>
      {cause && (
        <a href={requestLink(cause.id)}>
          <Badge tone="injected">
            {cause.fault} at call {cause.id}
          </Badge>
        </a>
      )}
    </li>
  );
}

function Totals({ counts }: { counts: readonly TypeCount[] }): VNode {
  const { failedCalls, faults } = useStatus();
  const inState = (state: 'ready' | 'pending' | 'failed'): [Tone, number, string] => [
    state,
    sumOf(counts, (count) => count[state]),
    linkTo({ view: 'resources', state }),
  ];
  const totals: Record<string, [Tone, number, string]> = {
    'Ready resources': inState('ready'),
    'Pending resources': inState('pending'),
    'Failed resources': inState('failed'),
    'Failed calls': ['failed', failedCalls, linkTo({ view: 'requests', problems: 'true' })],
    'Faults fired': ['injected', sumOf(faults, ({ fired }) => fired), linkTo({ view: 'faults' })],
  };
  return (
    <div class="totals">
      {Object.entries(totals).map(([label, [tone, total, link]]) => (
        <a key={label} class={`card ${total > 0 ? tone : 'note'}`} href={link}>
          {label} <b>{number(total)}</b>
        </a>
      ))}
    </div>
  );
}

function Welcome(): VNode {
  const { name } = useStatus();
  const flags = `--url ${location.origin}${name === DEFAULT_SANDBOX ? '' : ` --sandbox ${name}`}`;
  return (
    <>
      <Heading title="Overview">
        This sandbox is empty. What a client does in it shows here as it happens. Tests may be using{' '}
        <a href="#view=sandboxes">other sandboxes</a>.
      </Heading>
      <Card title="Point a tool at it">
        <Code text={`dryfleet exec ${flags} -- terraform apply`} />
      </Card>
    </>
  );
}
