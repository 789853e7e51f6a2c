import { useEffect, useMemo, useState } from 'preact/hooks';
import { control, type ControlError } from './control.js';

export interface Answer<T> {
  /** The last good answer. It stays while the next one is on its way, and while the server is unreachable. */
  readonly data?: T;
  readonly error?: ControlError;
}

const POLL_MS = 1000;
/** After a call, so many times its duration pass before the next: watching must not slow a large test down. */
const REST = 4;

/** Gets a path of the control API, and again whenever `stamp` changes. */
export function useAnswer<T>(path: string, stamp?: unknown, sandbox?: string): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  const reader = useMemo(() => pacedReader<T>(path, sandbox, setAnswer), [path, sandbox]);
  useEffect(() => reader.stop, [reader]);
  useEffect(reader.ask, [reader, stamp]);
  return answer;
}

/** A number that rises every second while the tab is visible, and a function that raises it now. */
export function useTick(): [number, () => void] {
  const [tick, setTick] = useState(0);
  const advance = (): void => setTick((before) => before + 1);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || advance(), POLL_MS);
    return () => clearInterval(timer);
  }, []);
  return [tick, advance];
}

/** Has one call under way at a time, however often it is asked. */
function pacedReader<T>(
  path: string,
  sandbox: string | undefined,
  update: (change: (before: Answer<T>) => Answer<T>) => void,
): { ask: () => void; stop: () => void } {
  const state = { wanted: false, busy: false, stopped: false };

  async function read(): Promise<void> {
    Object.assign(state, { wanted: false, busy: true });
    const started = performance.now();
    const { data, error }: Answer<T> = await control<T>(`GET ${path}`, sandbox).then(
      (data) => ({ data }),
      (error: unknown) => ({ error: error as ControlError }),
    );
    if (state.stopped) return;
    const unreachable = error?.status === 0;
    update((before) => ({ data: unreachable ? before.data : data, error }));
    state.wanted ||= unreachable;
    setTimeout(resume, unreachable ? POLL_MS : Math.min(REST * (performance.now() - started), 10 * POLL_MS));
  }

  function resume(): void {
    state.busy = false;
    if (state.wanted && !state.stopped) void read();
  }

  return {
    ask() {
      state.wanted = true;
      if (!state.busy) resume();
    },
    stop() {
      state.stopped = true;
    },
  };
}
