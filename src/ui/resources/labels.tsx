import type { VNode } from 'preact';

interface Labelled {
  labels?: Record<string, string>;
  Tags?: { Key?: string; Value?: string }[];
}

/** Google's labels, or Alibaba's tags. */
export function Labels({ body }: { body: unknown }): VNode | null {
  const { labels = {}, Tags } = (body ?? {}) as Labelled;
  const tags = Array.isArray(Tags) ? Tags.map(({ Key = '', Value = '' }) => [Key, Value]) : [];
  // A metric's `labels` describe its dimensions instead.
  const pairs = [...(Array.isArray(labels) ? [] : Object.entries(labels)), ...tags];
  if (pairs.length === 0) return null;
  return (
    <ul class="labels" aria-label="Labels">
      {pairs.map(([key, value]) => (
        <li key={key}>
          <span class="faint">{key}</span> {value}
        </li>
      ))}
    </ul>
  );
}
