/** What `compute` gives, or `undefined` if it throws. For input whose faults are refused elsewhere, or do not matter. */
export function orNothing<T>(compute: () => T): T | undefined {
  try {
    return compute();
  } catch {
    return undefined;
  }
}

export function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}
