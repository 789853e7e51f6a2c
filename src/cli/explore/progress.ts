import { durationText } from '../../util/duration.js';
import { counted } from '../../util/text.js';
import { isFinding, type Trial } from './trial.js';

const CLEAR_LINE = '\r\x1b[K';
const REDRAW_MS = 500;

/** Keeps one line of progress up to date on a terminal, and writes nothing elsewhere. Returns what ends it. */
export function showProgress(
  done: readonly (Trial | undefined)[],
  total: number,
  guessedSeconds: number,
): () => void {
  if (!process.stderr.isTTY) return () => undefined;
  const started = performance.now();
  let expected = guessedSeconds;
  let known = 0;
  const draw = (): void => {
    const trials = done.filter((trial) => trial !== undefined);
    const elapsed = (performance.now() - started) / 1000;
    // Guessed anew only when a trial has ended, so that the time counts down between two of them.
    if (trials.length > known) expected = (elapsed * total) / trials.length;
    known = trials.length;
    const findings = counted(trials.filter(isFinding).length, 'finding');
    process.stderr.write(
      `${CLEAR_LINE}${known}/${total} trials, ${findings}, about ${durationText(Math.max(1, Math.round(expected - elapsed)))} left`,
    );
  };
  const timer = setInterval(draw, REDRAW_MS);
  draw();
  return () => {
    clearInterval(timer);
    process.stderr.write(CLEAR_LINE);
  };
}
