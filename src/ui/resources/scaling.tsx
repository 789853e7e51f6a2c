import type { VNode } from 'preact';
import { LoadForm } from '../controls/world-forms.js';
import { useEvents, useStatus } from '../data/sandbox.js';
import { seriesIn } from '../data/series.js';
import { Card, Empty } from '../parts/layout.js';
import { Plot } from '../parts/plot.js';

const PLOTTED_EVENTS = 3000;

/** How the size of a group or an application has followed its load. */
export function Scaling({ name }: { name: string }): VNode {
  const { clock } = useStatus();
  const events = useEvents({ resource: name, limit: PLOTTED_EVENTS })?.items;
  const series = seriesIn(events?.toReversed() ?? []);
  return (
    <Card title="Load and size" aside={<span class="faint">In instances</span>}>
      {series.length > 0 && <Plot series={series} now={Date.parse(clock.now)} />}
      {events && series.length === 0 && (
        <Empty>No change of size or load is among the events that are still kept.</Empty>
      )}
      <details class="drawer">
        <summary>Change the load</summary>
        <LoadForm resource={name} />
      </details>
    </Card>
  );
}
