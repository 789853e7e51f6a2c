import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { adjust, usePlace } from '../data/place.js';

/** Keeps its text in the address. The key `/` puts the focus in it. */
export function Search({ label }: { label: string }): VNode {
  const { search = '' } = usePlace();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target as Element).matches('input, select, textarea')) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);
  return (
    <div class="search">
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={search}
        onInput={({ currentTarget }) => adjust({ search: currentTarget.value })}
      />
      <kbd aria-hidden="true">/</kbd>
    </div>
  );
}

interface HistoryFiltersProps {
  label: string;
  paused: boolean;
  onPause: (paused: boolean) => void;
}

export function HistoryFilters({ label, paused, onPause }: HistoryFiltersProps): VNode {
  const { problems } = usePlace();
  return (
    <div class="toolbar">
      <Search label={label} />
      <button aria-pressed={!!problems} onClick={() => adjust({ problems: problems ? undefined : 'true' })}>
        Problems only
      </button>
      <button aria-pressed={paused} onClick={() => onPause(!paused)}>
        Pause
      </button>
    </div>
  );
}
