import stripJsonComments from 'strip-json-comments';
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Document,
} from 'yaml';
import { clip, messageOf } from '../util/text.js';

export type Path = readonly PropertyKey[];

export interface Mistake {
  readonly path: Path;
  readonly message: string;
}

/** A scenario as it was given, and how to tell its author where a mistake is. */
export interface Source {
  readonly value: unknown;
  refusal(mistakes: readonly Mistake[]): Error;
}

const MAX_REPORTED = 10;
const STARTS_AS_JSON = /^\s*(\/[/*]|\{\s*["/])/;

/** What pasting from a web page or a chat leaves behind. YAML would fail on it with a message about something else. */
const PASTED: readonly (readonly [pattern: RegExp, message: string])[] = [
  [/^```/m, 'This line is a Markdown code fence. Remove it.'],
  [/^[ -]*("?[\w$]+"?:)?\u00A0/m, 'This line has a no-break space where a plain space is needed.'],
];

export function objectSource(value: unknown): Source {
  return { value: structuredClone(value), refusal: (mistakes) => refusal(mistakes, () => 'scenario') };
}

/** Reads YAML, and so JSON too, which may have comments. */
export function textSource(file: string, written: string): Source {
  const lineCounter = new LineCounter();
  const place = (offset: number): string => {
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}`;
  };
  const text = written.replace(/\r\n?/g, '\n');
  const document = parseDocument(STARTS_AS_JSON.test(text) ? stripJsonComments(text) : text, {
    lineCounter,
    merge: true,
    prettyErrors: false,
    logLevel: 'error',
  });
  const [offset, problem] = textProblem(text) ?? syntaxProblem(document) ?? [];
  if (offset !== undefined) throw new Error(`${place(offset)}: ${problem ?? ''}`);
  try {
    return {
      // Through JSON, so that two aliases of one node are two values, and a node that holds itself is refused.
      value: JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: 10_000 }) ?? {}, keepInfinite)),
      refusal: (mistakes) => refusal(mistakes, (path) => place(offsetOf(document, path))),
    };
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error).split('\n')[0] ?? ''}`, { cause: error });
  }
}

/** JSON would turn `.inf` into a null, which reads as "not set". */
function keepInfinite(_key: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

type Problem = [offset: number, message: string];

function textProblem(text: string): Problem | undefined {
  // Likelier a failed export than a wish for no faults, and a test run without its faults would pass.
  if (text.trim() === '') return [0, 'The file is empty.'];
  const [pattern, message = ''] = PASTED.find(([each]) => each.test(text)) ?? [];
  return pattern && [text.search(pattern), message];
}

function syntaxProblem(document: Document): Problem | undefined {
  let found: Problem | undefined;
  visit(document, {
    Alias(_key, alias) {
      if (alias.resolve(document)) return;
      const word = `*${clip(alias.source)}`;
      found ??= [
        alias.range?.[0] ?? 0,
        `YAML reads ${word} as an alias. Put a pattern in quotes: "${word}".`,
      ];
    },
  });
  const [error] = [...document.errors, ...document.warnings];
  if (error?.code === 'MULTIPLE_DOCS')
    return [error.pos[0], 'A scenario is one YAML document. Remove this "---".'];
  return found ?? (error && [error.pos[0], error.message]);
}

/** Where the last key of the path is written, or else the nearest thing around it. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
      : undefined;
    node = pair ? pair.value : isSeq(node) ? node.items[Number(step)] : undefined;
    const marker = pair?.key ?? node;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}

function refusal(mistakes: readonly Mistake[], place: (path: Path) => string): Error {
  const lines = mistakes.slice(0, MAX_REPORTED).map(({ path, message }) => {
    const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${clip(String(step), 60)}`));
    return [place(path), steps.join('').replace(/^\./, ''), message].filter(Boolean).join(': ');
  });
  const more = mistakes.length - lines.length;
  return new Error([...lines, ...(more > 0 ? [`… and ${more} more.`] : [])].join('\n'));
}
