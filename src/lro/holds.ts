import { count, countOf } from '../store/counters.js';
import { table, type HasStore } from '../store/table.js';
import type { Scheduler } from './scheduler.js';

/** Keeps an operation pending: the work that its call scheduled does not run until the hold ends. */
export interface Hold {
  /** Who may end it: the id of a fault rule. */
  readonly owner: string;
  /** The resource that the operation works on. */
  readonly target: string;
  /** How many more polls see the operation pending. Without it, only the owner ends the hold. */
  readonly polls?: number;
}

interface HoldWorld extends HasStore {
  readonly work: Scheduler;
}

const holds = table<Hold>('core.holds');

/** Runs `change` under a new hold. A call that schedules nothing leaves no hold behind. */
export function underHold<T>(world: HoldWorld, hold: Hold, change: () => T): T {
  const id = `hold-${countOf(world, 'holds') + 1}`;
  const scheduled = countOf(world, 'work');
  const result = world.work.holding(id, change);
  if (countOf(world, 'work') > scheduled) {
    count(world, 'holds');
    holds(world).put(id, hold);
  }
  return result;
}

/** Counts a poll of an operation on `target`. */
export function countPoll(world: HoldWorld, target: string): void {
  for (const [id, hold] of [...holds(world).scan()]) {
    if (hold.target !== target || hold.polls === undefined) continue;
    if (hold.polls > 1) holds(world).put(id, { ...hold, polls: hold.polls - 1 });
    else release(world, id);
  }
}

export function releaseHolds(world: HoldWorld, owner: string): void {
  for (const [id, hold] of [...holds(world).scan()]) {
    if (hold.owner === owner) release(world, id);
  }
}

function release(world: HoldWorld, id: string): void {
  holds(world).delete(id);
  world.work.release(id);
}
