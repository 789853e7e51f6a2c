import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId } from 'preact/hooks';

interface Titled {
  title: string;
  /** What stands at the far end of the title's line. */
  aside?: ComponentChildren;
  children?: ComponentChildren;
}

export function Heading({ title, aside, children }: Titled): VNode {
  useEffect(() => {
    document.title = `${title} · dryfleet`;
  }, [title]);
  return (
    <header class="heading">
      <div>
        <h1>{title}</h1>
        {children && <p>{children}</p>}
      </div>
      {aside}
    </header>
  );
}

export function Card({ title, aside, children }: Titled): VNode {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

/** Names and their values. Those without one are left out. */
export function Facts({ facts }: { facts: Readonly<Record<string, ComponentChildren>> }): VNode {
  const known = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
