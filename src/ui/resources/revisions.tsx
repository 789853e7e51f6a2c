import type { VNode } from 'preact';
import type { ResourceSummary } from '../../contract/state.js';
import { groupBy, sumOf } from '../../util/lists.js';
import { lastPart, seriesClass, timeOfDay } from '../data/format.js';
import { resourceLink } from '../data/place.js';
import { useResources } from '../data/sandbox.js';
import { Badge } from '../parts/badge.js';
import { Card, Empty } from '../parts/layout.js';
import { More, Table, useLimit } from '../parts/table.js';

interface Share {
  revision?: string;
  percent?: number;
  tag?: string;
}

interface Owner {
  latestReadyRevision?: string;
  trafficStatuses?: Share[];
  instanceSplitStatuses?: Share[];
}

interface Revision extends ResourceSummary {
  body: { createTime: string; containers?: { image?: string }[] };
}

/** A revision's part of the traffic, in all. */
interface Served {
  readonly percent: number;
  readonly tags: readonly string[];
  readonly colour: string;
}

/** Cloud Run keeps at most this many revisions of a service. */
const MAX_REVISIONS = 1000;

/** The revisions of a service or a worker pool, and how the traffic or the instances are split among them. */
export function Revisions({ resource }: { resource: ResourceSummary }): VNode {
  const served = servedBy(resource.body as Owner);
  const [limit, more] = useLimit();
  const found = useResources<Revision>({ under: resource.name, limit: MAX_REVISIONS })?.items ?? [];
  const newestFirst = found.toSorted(
    (a, b) => Date.parse(b.body.createTime) - Date.parse(a.body.createTime) || b.name.localeCompare(a.name),
  );
  const page = { items: newestFirst.slice(0, limit), total: found.length };
  const share = resource.type === 'run.services' ? 'Traffic' : 'Instances';
  const parts = [...served].filter(([, { percent }]) => percent > 0);
  return (
    <Card title={`Revisions and ${share.toLowerCase()}`}>
      {parts.length === 0 ? (
        <Empty>No revision is serving.</Empty>
      ) : (
        <div class="shares">
          {parts.map(([revision, { percent, colour }]) => (
            <span
              key={revision}
              class={colour}
              style={{ flexGrow: percent }}
              title={`${revision}: ${percent}%`}
            >
              <b>{percent}%</b> {revision}
            </span>
          ))}
        </div>
      )}
      <Table columns={['Revision', 'State', share, 'Tags', 'Created', 'Image']}>
        {page.items.map((revision) => row(revision, served.get(lastPart(revision.name))))}
      </Table>
      <More page={page} onMore={more} />
    </Card>
  );
}

function row({ name, state, body }: Revision, served: Served | undefined): VNode {
  return (
    <tr key={name}>
      <td class="name">
        <a class="row-link" href={resourceLink(name)}>
          {lastPart(name)}
        </a>
      </td>
      <td class="tight">
        <Badge tone={state} />
      </td>
      <td class="tight">
        <i class={`swatch ${served?.percent ? served.colour : ''}`} /> {served?.percent ?? 0}%
      </td>
      <td class="name">{served?.tags.join(', ')}</td>
      <td class="tight faint">{timeOfDay(body.createTime)}</td>
      <td class="rest mono faint">{body.containers?.map(({ image }) => image).join(', ')}</td>
    </tr>
  );
}

/** A share that follows the latest revision does not name it. */
function servedBy({
  trafficStatuses,
  instanceSplitStatuses,
  latestReadyRevision = '',
}: Owner): Map<string, Served> {
  const shares = trafficStatuses ?? instanceSplitStatuses ?? [];
  const byRevision = groupBy(shares, ({ revision }) => lastPart(revision ?? latestReadyRevision));
  return new Map(
    byRevision
      .filter(([revision]) => revision !== '')
      .map(([revision, own], index) => [
        revision,
        {
          percent: sumOf(own, ({ percent }) => percent),
          tags: own.flatMap(({ tag }) => tag ?? []),
          colour: seriesClass(index),
        },
      ]),
  );
}
