/**
 * Rewrites `test/fixtures/valid-calls.json`, the requests that the fuzz test mutates. It runs the unit tests, and keeps
 * for each action the calls of one test that led up to a success of it.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folder = mkdtempSync(join(tmpdir(), 'dryfleet-calls-'));
const file = join(folder, 'journals.jsonl');
const env = { ...process.env, RECORD_JOURNALS: file };
execFileSync('npm', ['test', '--', 'test/services'], { env, stdio: 'inherit' });
const journals = readFileSync(file, 'utf8')
  .trim()
  .split('\n')
  .sort()
  .map((line) => JSON.parse(line));
rmSync(folder, { recursive: true });

const isRead = ({ method, action }) =>
  (method === 'GET' && !/^[a-z]+\.[A-Z]/.test(action)) || /\.(Describe|List|Get|Query)/.test(action);

/** The successful writes of a test, and the first of each of its reads. */
function storyOf(journal) {
  const calls = journal.filter(({ status, fault }) => status === 200 && !fault);
  return calls
    .filter(
      (call, index) => !isRead(call) || index === calls.findIndex(({ action }) => action === call.action),
    )
    .map(({ action, method, path, query, request }) => ({ action, method, path, query, request }));
}

const covered = new Set();
const kept = [];
const candidates = journals
  .map(storyOf)
  .filter((story) => story.length <= 40 && JSON.stringify(story).length < 20_000);
for (;;) {
  const gain = (story) =>
    new Set(story.map(({ action }) => action).filter((action) => !covered.has(action))).size;
  const best = candidates.reduce((a, b) => (gain(b) > gain(a) ? b : a));
  if (gain(best) === 0) break;
  const story = best.slice(0, best.findLastIndex(({ action }) => !covered.has(action)) + 1);
  kept.push(story.filter((call) => !isRead(call) || !covered.has(call.action)));
  for (const { action } of story) covered.add(action);
}

const text = kept
  .map((story) => `[\n${story.map((call) => JSON.stringify(call)).join(',\n')}\n]`)
  .join(',\n');
writeFileSync('test/fixtures/valid-calls.json', `[\n${text}\n]\n`);
console.log(`${covered.size} actions in ${kept.length} stories`);
