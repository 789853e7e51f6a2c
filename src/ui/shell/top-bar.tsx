import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../../util/text.js';
import { duration, timeOfDay } from '../data/format.js';
import { linkTo } from '../data/place.js';
import { useChange, useStatus } from '../data/sandbox.js';

const STEPS = [10, 60, 600, 3600];

/** The clock and the reset, which are at hand in every view. */
export function TopBar(): VNode {
  const { name, clock } = useStatus();
  const change = useChange();
  const dialog = useRef<HTMLDialogElement>(null);
  const [problem, setProblem] = useState<string>();
  const act = (route: string, body?: object): void => {
    setProblem(undefined);
    change(route, body).catch((error: unknown) => setProblem(messageOf(error)));
  };

  return (
    <header class="bar">
      <time dateTime={clock.now}>
        <span class="faint">{clock.now.slice(0, 10)}</span> <b>{timeOfDay(clock.now)}</b>{' '}
        <span class="faint">UTC</span>
      </time>
      <a class="badge note" href={linkTo({ view: 'world' })}>
        {clock.pace} pace{clock.pace === 'realistic' && clock.speed !== 1 && ` ×${clock.speed}`}
      </a>
      <div class="joined" role="group" aria-label="Advance the clock">
        {STEPS.map((seconds) => (
          <button key={seconds} onClick={() => act('POST /clock/advance', { seconds })}>
            +{duration(seconds)}
          </button>
        ))}
      </div>
      <span class="failed tinted grow" role="status">
        {problem}
      </span>
      <button onClick={() => dialog.current?.showModal()}>Reset…</button>
      <dialog ref={dialog} aria-label="Reset the sandbox">
        <form method="dialog">
          <h2>Reset {name}?</h2>
          <p class="faint">
            Its resources, pending work, fault rules, clock and journal go back to how they started.
          </p>
          <footer>
            <button>Cancel</button>
            <button class="primary danger" onClick={() => act('POST /reset')}>
              Reset
            </button>
          </footer>
        </form>
      </dialog>
    </header>
  );
}
