import { lstatSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { copyEntry, type Entry } from './folder-tree.js';

/** Differs after any change to a file, even one that puts its size and its time of modification back. */
function stampOf(stats: Stats): string {
  const identity = `${stats.ino} ${stats.mode}`;
  return stats.isDirectory() ? identity : `${identity} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

/** A copy of a folder that is made fresh by undoing what changed in it, which costs far less than copying it again. */
export class Mirror {
  readonly #stamps = new Map<string, string>();
  #root: string | undefined;

  /** Its dependency folders are links into `source`. */
  constructor(
    private readonly source: string,
    private readonly entries: readonly Entry[],
  ) {}

  /** Moves it to a new path, in a folder of its own, so that nothing that a tool keeps by path is found again. */
  freshAt(root: string): void {
    mkdirSync(dirname(root));
    if (this.#root !== undefined) {
      if (lstatSync(this.#root, { throwIfNoEntry: false })) renameSync(this.#root, root);
      rmSync(dirname(this.#root), { recursive: true, force: true });
    }
    this.#root = root;
    const intact = new Set<string>();
    this.#removeChanged(root, '', intact);
    for (const entry of this.entries.filter(({ path }) => !intact.has(path))) {
      const path = join(root, entry.path);
      if (entry.type === 'dependencies') symlinkSync(join(this.source, entry.path), path, 'junction');
      else copyEntry(entry, this.source, root);
      this.#stamps.set(entry.path, stampOf(lstatSync(path)));
    }
  }

  #removeChanged(root: string, path: string, intact: Set<string>): void {
    const full = join(root, path);
    const stats = lstatSync(full, { throwIfNoEntry: false });
    if (!stats || stampOf(stats) !== this.#stamps.get(path)) {
      rmSync(full, { recursive: true, force: true });
      return;
    }
    intact.add(path);
    if (stats.isDirectory())
      for (const name of readdirSync(full)) this.#removeChanged(root, join(path, name), intact);
  }
}
