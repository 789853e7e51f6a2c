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

/**
 * Learns which fields the examples agree on. The result says where another resource differs in them. A field that no
 * example has counts only if the resource had it `before` the command: a retry may well add one, to force a deploy.
 */
export function learnFields(
  examples: readonly ResourceSummary[],
  before: readonly ResourceSummary[],
): (resource: ResourceSummary) => string[] {
  const all = examples.map(fieldsOf);
  const expected = new Map<string, string>();
  for (const path of new Set([...all, ...before.map(fieldsOf)].flatMap((fields) => [...fields.keys()]))) {
    const [value = ABSENT, ...others] = new Set(all.map((fields) => fields.get(path) ?? ABSENT));
    if (others.length === 0) expected.set(path, value);
  }
  return (resource) => {
    const fields = fieldsOf(resource);
    return [...expected].flatMap(([path, value]) => {
      const found = fields.get(path) ?? ABSENT;
      return found === value ? [] : `${path.slice(1)} is ${clip(found)}, expected ${clip(value)}`;
    });
  };
}
