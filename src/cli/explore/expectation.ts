import type { ResourceSummary } from '../../contract/state.js';
import { clip } from '../../util/text.js';
import { learnFields } from './fields.js';
import { learnNames, type Named } from './names.js';

export interface Difference {
  readonly kind: 'missing' | 'duplicated' | 'left-over' | 'not-ready' | 'changed' | 'check-failed';
  readonly resource?: string;
  readonly detail?: string;
}

/** Says how the resources at the end of a trial differ from those at the end of the clean runs. */
export type Expectation = (resources: readonly ResourceSummary[]) => Difference[];

type Resources = readonly ResourceSummary[];

/** The resources that go by one stable name. */
interface Group {
  readonly name: string;
  readonly members: ResourceSummary[];
}

/**
 * Whether a resource only records an attempt. A deploy that is tried again leaves one more revision, and is none
 * the worse. An execution that succeeded does count: a migration that ran twice is a finding.
 */
function isHistory({ type, state }: ResourceSummary): boolean {
  return (
    type === 'run.revisions' || type === 'run.tasks' || (type === 'run.executions' && state === 'failed')
  );
}

/** From the resources at the end of each clean run, and those that were there before the first. */
export function learnExpectation(first: Resources, second: Resources, before: Resources): Expectation {
  const named = (resources: Resources): Named[] => resources.map(({ type, name }) => [type, name]);
  const stable = learnNames(named(first), named(second));
  const grouped = (resources: Resources): Map<string, Group> => {
    const groups = new Map<string, Group>();
    for (const resource of resources.filter((each) => !isHistory(each))) {
      const name = stable(resource.type, resource.name);
      const key = `${resource.type} ${name}`;
      const group = groups.get(key) ?? { name, members: [] };
      group.members.push(resource);
      groups.set(key, group);
    }
    return groups;
  };

  const clean = [grouped(first), grouped(second)];
  const earlier = grouped(before);
  const judges = new Map<string, Expectation>();
  for (const [key, { name }] of clean.flatMap((groups) => [...groups])) {
    if (judges.has(key)) continue;
    const membersIn = (groups: Map<string, Group>): Resources => groups.get(key)?.members ?? [];
    judges.set(key, judgeOf(name, clean.map(membersIn), membersIn(earlier)));
  }
  return (resources) => {
    const groups = grouped(resources);
    const unknown = [...groups].flatMap(([key, { members }]) => (judges.has(key) ? [] : members));
    return [
      ...[...judges].flatMap(([key, judge]) => judge(groups.get(key)?.members ?? [])),
      ...unknown.map(({ name }): Difference => ({ kind: 'left-over', resource: name })),
    ];
  };
}

/** `runs` are the group's members in each clean run. Whatever either run had is allowed. */
function judgeOf(resource: string, runs: readonly Resources[], before: Resources): Expectation {
  const unready = (members: Resources): Resources => members.filter(({ state }) => state !== 'ready');
  const fewest = Math.min(...runs.map(({ length }) => length));
  const most = Math.max(...runs.map(({ length }) => length));
  const mostUnready = Math.max(...runs.map((members) => unready(members).length));
  const changesIn = learnFields(runs.flat(), before);
  return (members) => {
    const count = `found ${members.length}, expected ${members.length < fewest ? fewest : most}`;
    if (members.length < fewest) return [{ kind: 'missing', resource, detail: most > 1 ? count : undefined }];
    if (members.length > most) return [{ kind: 'duplicated', resource, detail: count }];
    if (unready(members).length > mostUnready) {
      return unready(members).map(({ name, state, message }) => ({
        kind: 'not-ready',
        resource: name,
        detail: clip(message ?? state, 400),
      }));
    }
    return members.flatMap((member) =>
      changesIn(member).map((detail): Difference => ({ kind: 'changed', resource: member.name, detail })),
    );
  };
}
