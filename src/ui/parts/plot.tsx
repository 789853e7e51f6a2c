import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { DAY_MS } from '../../util/duration.js';
import { countTicks, timeTicks } from '../data/axes.js';
import { number, seriesClass, timeOfDay } from '../data/format.js';
import { peakOf, valueAt, type Series } from '../data/series.js';

const HEIGHT = 190;
const MARGIN = { left: 44, right: 28, top: 8, bottom: 26 };
const FLOOR = HEIGHT - MARGIN.bottom;
const LEAST_SPAN_MS = 10_000;

/** Step lines over time. The pointer and the arrow keys choose the moment that the legend tells of. */
export function Plot({ series, now }: { series: readonly Series[]; now: number }): VNode {
  const [figure, width] = useWidth();
  const [chosen, setChosen] = useState<number>();
  const times = [...new Set(series.flatMap(({ points }) => points.map(({ at }) => at)))].sort(
    (a, b) => a - b,
  );
  const [start = now, last = now] = [times[0], times.at(-1)];
  // A long quiet time since the last change must not squeeze the changes into a corner.
  const end = Math.max(
    last,
    start + LEAST_SPAN_MS,
    Math.min(now, last + Math.max(60_000, (last - start) / 3)),
  );
  const pixelsPerMs = (width - MARGIN.left - MARGIN.right) / (end - start);
  const x = (time: number): number => MARGIN.left + (time - start) * pixelsPerMs;
  const counts = countTicks(peakOf(series.filter(({ kind }) => kind !== 'metric')));
  const y = (value: number, top = counts.at(-1) ?? 1): number => FLOOR - (value / top) * (FLOOR - MARGIN.top);
  const moment = chosen ?? Math.max(now, last);

  const pathOf = (each: Series): string => {
    const top = each.kind === 'metric' ? 1.1 * (peakOf([each]) || 1) : undefined;
    const steps = each.points.map(
      ({ at, value }, index) => `${index ? 'H' : 'M'}${x(at)}${index ? 'V' : ' '}${y(value, top)}`,
    );
    return `${steps.join('')}H${x(end)}`;
  };
  const point = ({ offsetX }: PointerEvent): void =>
    setChosen(Math.min(end, Math.max(start, start + (offsetX - MARGIN.left) / pixelsPerMs)));
  const step = ({ key }: KeyboardEvent): void => {
    if (key === 'ArrowLeft') setChosen(times.findLast((time) => time < moment) ?? start);
    if (key === 'ArrowRight') setChosen(times.find((time) => time > moment));
  };
  const leave = (): void => setChosen(undefined);

  return (
    <figure class="plot" ref={figure}>
      <Legend series={series} moment={moment} label={chosen === undefined ? 'Now' : timeOfDay(chosen)} />
      <svg
        height={HEIGHT}
        role="img"
        aria-label="Load and size over time. The left and right arrow keys step through the changes."
        tabindex={0}
        onPointerMove={point}
        onPointerLeave={leave}
        onKeyDown={step}
        onBlur={leave}
      >
        {counts.map((count) => (
          <g key={count}>
            <path class="grid" d={`M${x(start)} ${y(count)}H${x(end)}`} />
            <text x={MARGIN.left - 10} y={y(count) + 4} text-anchor="end">
              {count.toLocaleString('en-US', { notation: 'compact' })}
            </text>
          </g>
        ))}
        {timeTicks(start, end, width / 110).map((time) => (
          <text key={time} x={x(time)} y={HEIGHT - 6} text-anchor="middle">
            {end - start > DAY_MS
              ? new Date(time).toISOString().slice(5, 16).replace('T', ' ')
              : timeOfDay(time)}
          </text>
        ))}
        {series.map((each, index) => (
          <g key={each.kind + each.name} class={`${each.kind} ${seriesClass(index)}`}>
            {each.kind === 'actual' && (
              <path class="area" d={`${pathOf(each)}V${FLOOR}H${x(each.points[0]?.at ?? start)}`} />
            )}
            <path class="line" d={pathOf(each)} />
          </g>
        ))}
        {chosen !== undefined && <path class="cursor" d={`M${x(chosen)} ${MARGIN.top}V${FLOOR}`} />}
      </svg>
    </figure>
  );
}

function Legend({
  series,
  moment,
  label,
}: {
  series: readonly Series[];
  moment: number;
  label: string;
}): VNode {
  return (
    <figcaption class="legend" aria-live="polite">
      {series.map((each, index) => {
        const value = valueAt(each, moment);
        return (
          <span key={each.kind + each.name} class={`${each.kind} ${seriesClass(index)}`}>
            <i class="swatch" /> {each.name}
            {each.kind === 'metric' && ' (own scale)'} <b>{value === undefined ? '–' : number(value)}</b>{' '}
          </span>
        );
      })}
      <span class="faint">{label}</span>
    </figcaption>
  );
}

function useWidth(): [{ current: HTMLElement | null }, number] {
  const element = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(600);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.max(200, entry?.contentRect.width ?? 0)));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [element, width];
}
