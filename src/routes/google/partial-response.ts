import { isObject } from '../../util/json.js';

/** The fields that are wanted of a message, by name. `whole` is set if all of it is. */
interface Selection {
  whole: boolean;
  readonly fields: Map<string, Selection>;
}

const newSelection = (): Selection => ({ whole: false, fields: new Map() });

/** Applies the `fields` parameter: `a,b/c,d(e,f)`, with `*` for any field. A field may be named many times. */
export function partialResponse(body: unknown, fields: string): unknown {
  return select(body, [parse(fields)]) ?? {};
}

function parse(text: string): Selection {
  const root = newSelection();
  /** Where each path starts: in the root, or in the field before the innermost open parenthesis. */
  const groups = [root];
  let current = root;
  for (const [, name, separator] of text.replace(/\s/g, '').matchAll(/([^,()/.]*)([,()/.]|$)/gy)) {
    if (name) {
      const field = current.fields.get(name) ?? newSelection();
      current.fields.set(name, field);
      field.whole ||= !/[(/.]/.test(separator ?? '');
      current = field;
    }
    if (separator === '(') groups.push(current);
    if (separator === ')') groups.pop();
    if (separator === ',') current = groups.at(-1) ?? root;
  }
  return root;
}

function select(value: unknown, selections: readonly Selection[]): unknown {
  if (selections.some(({ whole }) => whole)) return value;
  if (Array.isArray(value)) return value.flatMap((item) => select(item, selections) ?? []);
  if (selections.length === 0 || !isObject(value)) return undefined;
  const entries = Object.entries(value).flatMap(([key, member]) => {
    const inner = selections.flatMap(({ fields }) => [fields.get(key) ?? [], fields.get('*') ?? []].flat());
    const selected = inner.length > 0 ? select(member, inner) : undefined;
    return selected === undefined ? [] : [[key, selected] as const];
  });
  return Object.fromEntries(entries);
}
