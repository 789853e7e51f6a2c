import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { orNothing } from '../util/attempt.js';
import { isObject } from '../util/json.js';

const HEARTBEAT_MS = 500;
/** How long a holder on another host may be silent before it counts as dead. */
const SILENCE_MS = 3000;

/** The contents of the locks that this process holds. */
const held = new Set<string>();

/** Keeps two servers from using one file. The lock of a dead one is taken over. */
export class FileLock {
  readonly #heartbeat: NodeJS.Timeout;

  private constructor(
    private readonly path: string,
    private readonly claim: string,
  ) {
    held.add(claim);
    const touch = (): void => void utimes(path, new Date(), new Date()).catch(() => undefined);
    this.#heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
  }

  /** Throws, naming the holder, if the file is in use. */
  static async acquire(file: string): Promise<FileLock> {
    const path = `${file}.lock`;
    const { pid } = process;
    const claim = JSON.stringify({ host: hostname(), pid, started: startOf(pid), id: randomUUID() });
    for (;;) {
      try {
        await writeFile(path, claim, { flag: 'wx', mode: 0o600 });
        return new FileLock(path, claim);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      }
      const other = await claimIn(path);
      const holder = other === undefined ? undefined : await livingHolder(path, other);
      if (holder !== undefined) throw new Error(`another dryfleet (${holder}) is using it`);
      if ((await claimIn(path)) === other) await rm(path, { force: true });
    }
  }

  /** Two servers that find one dead lock at the same moment can both take it. This stops the first from writing. */
  async check(): Promise<void> {
    if ((await claimIn(this.path)) !== this.claim)
      throw new Error(`its lock, ${this.path}, is no longer this server's`);
  }

  async release(): Promise<void> {
    clearInterval(this.#heartbeat);
    held.delete(this.claim);
    if ((await claimIn(this.path).catch(() => undefined)) === this.claim)
      await rm(this.path, { force: true });
  }
}

async function claimIn(path: string): Promise<string | undefined> {
  return readFile(path, 'utf8').catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  });
}

/** A process on this host is looked up. One elsewhere, as in another container, shows itself by touching its lock. */
async function livingHolder(path: string, claim: string): Promise<string | undefined> {
  const { host, pid, started } = parseClaim(claim);
  if (host === hostname() && typeof pid === 'number' && (pid !== process.pid || held.has(claim))) {
    return isRunning(pid) && startOf(pid) === started ? `process ${pid}` : undefined;
  }
  const touchedAt = async (): Promise<number | undefined> =>
    (await stat(path).catch(() => undefined))?.mtimeMs;
  const first = await touchedAt();
  for (let waited = 0; waited < SILENCE_MS; waited += 100) {
    await sleep(100);
    const now = await touchedAt();
    if (now !== first) return now === undefined ? undefined : `on ${String(host)}`;
  }
  return undefined;
}

function parseClaim(claim: string): Record<string, unknown> {
  const parsed = orNothing((): unknown => JSON.parse(claim));
  return isObject(parsed) ? parsed : {};
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** When a process started, where the system says: it tells the holder from a later process with its id, or its corpse. */
function startOf(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return fields[0] === 'Z' ? 'dead' : fields[19];
  } catch {
    return undefined;
  }
}
