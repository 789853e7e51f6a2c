import { Command } from 'commander';
import { effectText } from '../client/rule-text.js';
import type { ActiveFault, FaultRule } from '../contract/faults.js';
import { counted, messageOf } from '../util/text.js';
import { controlCommand, printResult, sandboxOf, type ControlFlags } from './control.js';
import { EFFECT_TYPES, parseWholeEffect } from './effect-syntax.js';
import { numberArgument } from './options.js';
import { tableText } from './table.js';

interface AddFlags
  extends ControlFlags, NonNullable<FaultRule['match']>, Omit<FaultRule, 'match' | 'effect'> {
  readonly code?: string;
  readonly message?: string;
}

export function faultCommand(): Command {
  const number = numberArgument('a number', () => true);
  return new Command('fault')
    .description('add, list and remove the fault rules of a running emulator')
    .addCommand(
      controlCommand('add', 'add a rule')
        .argument(
          '<effect>',
          `TYPE[:VALUE], such as error:503, or a whole rule as JSON. Types: ${EFFECT_TYPES.join(', ')}`,
        )
        .option('--action <pattern>', 'the actions to hit, such as run.services.create; * matches any text')
        .option('--resource <pattern>', 'the resources to hit, such as "*/services/web"')
        .option('--target <pattern>', 'hit only polls of the operations on these resources')
        .option('--skip <count>', 'let the first matching calls pass', number)
        .option('--times <count>', 'fire at most this often (default: no end)', number)
        .option('--probability <chance>', 'the chance, from 0 to 1, that a matching call is hit', number)
        .option('--code <code>', "for error: the API's own error code")
        .option('--message <text>', 'for error: the message')
        .action(add),
    )
    .addCommand(
      controlCommand('list', 'show the rules, and how often each has fired')
        .option('--assert-fired', 'exit with 1 unless every rule has fired')
        .action(list),
    )
    .addCommand(
      controlCommand('clear', 'remove all rules, or the ones named').argument('[id...]').action(clear),
    );
}

async function add(text: string, flags: AddFlags): Promise<void> {
  const { action, resource, target, skip, times, probability, code, message } = flags;
  const rule: FaultRule = text.trimStart().startsWith('{')
    ? ruleInJson(text)
    : { effect: parseWholeEffect(text) };
  const added = await sandboxOf(flags).faults.add({
    ...rule,
    ...given({ skip, times, probability }),
    ...((action ?? resource ?? target) !== undefined && {
      match: { ...rule.match, ...given({ action, resource, target }) },
    }),
    effect: { ...rule.effect, ...given({ code, message }) },
  });
  printResult(flags, added, added.id);
}

function ruleInJson(text: string): FaultRule {
  try {
    return JSON.parse(text) as FaultRule;
  } catch (error) {
    throw new Error(`The rule is not valid JSON: ${messageOf(error)}`, { cause: error });
  }
}

function given(values: object): object {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
}

async function list(flags: ControlFlags & { assertFired?: boolean }): Promise<void> {
  const sandbox = sandboxOf(flags);
  const faults = await sandbox.faults.list();
  const heading = ['ID', 'FIRED', 'EFFECT', 'ACTION', 'RESOURCE', 'WHEN'];
  printResult(
    flags,
    { faults },
    faults.length > 0 ? tableText([heading, ...faults.map(row)]) : 'No fault rules.',
  );
  if (flags.assertFired) await sandbox.faults.assertAllFired();
}

function row({ id, fired, effect, match = {}, skip, times, probability }: ActiveFault): string[] {
  const when = Object.entries(given({ target: match.target, skip, times, probability })).map((entry) =>
    entry.join('='),
  );
  return [id, String(fired), effectText(effect), match.action ?? '*', match.resource ?? '*', when.join(' ')];
}

async function clear(ids: string[], flags: ControlFlags): Promise<void> {
  const { faults } = sandboxOf(flags);
  const existing = (await faults.list()).map(({ id }) => id);
  const unknown = ids.find((id) => !existing.includes(id));
  if (unknown !== undefined) throw new Error(`There is no fault rule "${unknown}".`);
  const removed = ids.length > 0 ? [...new Set(ids)] : existing;
  await (ids.length > 0 ? Promise.all(removed.map((id) => faults.remove(id))) : faults.clear());
  printResult(flags, { removed }, `Removed ${counted(removed.length, 'rule')}.`);
}
