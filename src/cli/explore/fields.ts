import type { ResourceSummary } from '../../contract/state.js';
import { isObject } from '../../util/json.js';
import { clip } from '../../util/text.js';

/** What the cloud notes about the changes that led to a state. A harmless retry alters it. */
const BOOKKEEPING =
  /^(\w*generation|etag|\w*fingerprint|\w*conditions?|executionCount|\w*changeOrder\w*|\w*time|\w*timestamp)$/i;

/** Users choose the keys of these, so none of them is bookkeeping. */
const USER_MAPS = /\.(labels|annotations|tags|data)$/i;

const ABSENT = 'not set';

/** Each value of a resource as JSON, by its path, such as `.template.containers[0].image`. */
function fieldsOf({ body, policy }: ResourceSummary): Map<string, string> {
  const fields = new Map<string, string>();
  const visit = (value: unknown, path: string): void => {
    if (Array.isArray(value)) value.forEach((item, index) => visit(item, `${path}[${index}]`));
    else if (!isObject(value)) fields.set(path, JSON.stringify(value));
    else
      for (const [key, member] of Object.entries(value))
        if (!BOOKKEEPING.test(key) || USER_MAPS.test(path)) visit(member, `${path}.${key}`);
  };
  visit(body, '');
  if (policy !== undefined) visit(policy, '.policy');
  return fields;
}

/** Learns which fields all these examples agree on. The result says where another resource differs in them. */
export function learnFields(examples: readonly ResourceSummary[]): (resource: ResourceSummary) => string[] {
  const all = examples.map(fieldsOf);
  const parents = all.map((fields) => new Set([...fields.keys()].flatMap(ancestorsOf)));
  const allHave = (parent: string): boolean => parents.every((paths) => paths.has(parent));
  const expected = new Map<string, string>();
  const varying = new Set<string>();
  /** Objects whose very keys vary, so that a new key there is no news. */
  const open = new Set<string>();
  for (const path of new Set(all.flatMap((fields) => [...fields.keys()]))) {
    const values = new Set(all.map((fields) => fields.get(path) ?? ABSENT));
    if (values.size === 1) expected.set(path, [...values].join());
    else varying.add(path);
    if (values.has(ABSENT)) open.add(ancestorsOf(path).findLast(allHave) ?? '');
  }
  return (resource) => {
    const found = fieldsOf(resource);
    const isNews = (path: string): boolean =>
      !varying.has(path) && !ancestorsOf(path).some((parent) => open.has(parent));
    return [...new Set([...expected.keys(), ...[...found.keys()].filter(isNews)])]
      .filter((path) => found.get(path) !== expected.get(path))
      .map(
        (path) =>
          `${path.slice(1)} is ${clip(found.get(path) ?? ABSENT)}, expected ${clip(expected.get(path) ?? ABSENT)}`,
      );
  };
}

/** From the outermost, which is the resource itself. */
function ancestorsOf(path: string): string[] {
  return [...path.matchAll(/[.[]/g)].map(({ index }) => path.slice(0, index));
}
