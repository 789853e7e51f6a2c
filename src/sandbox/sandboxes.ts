import { sandboxNameProblem } from '../contract/protocol.js';
import { ApiError } from '../services/api-error.js';
import { LIMITS } from '../util/limits.js';
import { sumOf } from '../util/lists.js';
import { Sandbox } from './sandbox.js';
import type { SandboxSettings } from './settings.js';

/** How much history may be added between two checks of the server's total. */
const CHECK_EVERY_BYTES = LIMITS.serverHistoryBytes / 32;

/** The sandboxes of one server. */
export class Sandboxes {
  readonly #byName = new Map<string, Sandbox>();
  #grownBytes = 0;

  constructor(private readonly settings: SandboxSettings) {}

  names(): string[] {
    return [...this.#byName.keys()].sort();
  }

  /** Makes the sandbox on first use. */
  open(name: string): Sandbox {
    if (this.#grownBytes > CHECK_EVERY_BYTES) this.#boundHistory();
    return this.#byName.get(name) ?? this.#create(name);
  }

  /** Returns whether it existed. */
  drop(name: string): boolean {
    this.#byName.get(name)?.close();
    return this.#byName.delete(name);
  }

  close(): void {
    for (const name of this.names()) this.drop(name);
  }

  #create(name: string): Sandbox {
    const problem = sandboxNameProblem(name);
    if (problem) throw new ApiError(400, undefined, problem);
    if (this.#byName.size >= LIMITS.sandboxes) {
      // Not a 429, which clients would retry for minutes.
      throw new ApiError(
        400,
        undefined,
        `dryfleet holds at most ${LIMITS.sandboxes} sandboxes. Drop some first.`,
      );
    }
    const sandbox = new Sandbox(this.settings, (bytes) => (this.#grownBytes += bytes));
    this.#byName.set(name, sandbox);
    return sandbox;
  }

  /** While the total is too large, the sandboxes that hold more than their share give up half. */
  #boundHistory(): void {
    this.#grownBytes = 0;
    const all = [...this.#byName.values()];
    if (sumOf(all, (sandbox) => sandbox.historyBytes) <= LIMITS.serverHistoryBytes) return;
    const share = LIMITS.serverHistoryBytes / all.length;
    for (const sandbox of all) if (sandbox.historyBytes > share) sandbox.halveHistory();
  }
}
