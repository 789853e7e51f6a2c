import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { CALLER_EMAIL } from '../../contract/protocol.js';
import { orNothing } from '../../util/attempt.js';
import { isObject, type JsonObject } from '../../util/json.js';

export interface StateEntry {
  /** For example `google_cloud_run_v2_service.web`. */
  readonly address: string;
  /** A hash of all its attributes, so that a real resource of the same name does not pass for an emulated one. */
  readonly fingerprint: string;
}

/** Named so that the usual `*.tfstate.*` line of a `.gitignore` covers it. */
const ledgerOf = (file: string): string => `${file}.dryfleet`;

/** The managed resources in a state file that are not known to have been made under dryfleet. */
export function unknownEntries(file: string): StateEntry[] {
  const ledger = ledgerOf(file);
  const known = new Set(existsSync(ledger) ? readFileSync(ledger, 'utf8').split(/\s+/) : []);
  return entriesIn(file).filter(({ fingerprint }) => !known.has(fingerprint));
}

/** Notes that everything in a state file was made under dryfleet, but for the given fingerprints. */
export function writeLedger(file: string, except: ReadonlySet<string>): void {
  const made = entriesIn(file)
    .map(({ fingerprint }) => fingerprint)
    .filter((fingerprint) => !except.has(fingerprint));
  if (made.length > 0) writeFileSync(ledgerOf(file), `${made.join('\n')}\n`);
  else rmSync(ledgerOf(file), { force: true });
}

function entriesIn(file: string): StateEntry[] {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (text.trim() === '') return [];
  const resources = resourcesIn(text);
  // Encrypted, damaged or of an old format: it may hold anything.
  if (!resources) return [{ address: 'content that cannot be read', fingerprint: hash(text) }];
  return resources
    .filter(({ mode }) => mode !== 'data')
    .flatMap(({ type, name, instances }) =>
      (Array.isArray(instances) ? instances : [{}])
        .map((instance) => (isObject(instance) ? (instance.attributes ?? instance) : instance) as unknown)
        .filter((attributes) => !isObject(attributes) || attributes.creator !== CALLER_EMAIL)
        .map((attributes) => ({
          address: `${String(type)}.${String(name)}`,
          fingerprint: hash(JSON.stringify([type, attributes])),
        })),
    );
}

function resourcesIn(text: string): JsonObject[] | undefined {
  const state = orNothing((): unknown => JSON.parse(text));
  if (!isObject(state) || state.version !== 4) return undefined;
  return Array.isArray(state.resources) ? state.resources.filter(isObject) : [];
}

function hash(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
