import { readFileSync } from 'node:fs';

/** A namespace, message, enum or service in the `protos.json` of one of Google's Node clients. */
export interface ProtoNode {
  readonly nested?: Readonly<Record<string, ProtoNode>>;
  readonly fields?: Readonly<Record<string, ProtoNodeField>>;
  readonly oneofs?: Readonly<Record<string, { readonly oneof: readonly string[] }>>;
  readonly values?: Readonly<Record<string, number>>;
  readonly methods?: Readonly<Record<string, ProtoMethod>>;
}

export interface ProtoNodeField {
  readonly id: number;
  readonly type: string;
  readonly rule?: 'repeated';
  /** Set for a map. */
  readonly keyType?: string;
}

export interface ProtoMethod {
  readonly requestType: string;
  readonly responseType: string;
  readonly parsedOptions?: readonly Readonly<Record<string, unknown>>[];
}

/** Every node by its full name. */
export type Definitions = ReadonlyMap<string, ProtoNode>;

/** Of two files that define one name, the later wins. */
export function readDefinitions(files: readonly string[]): Definitions {
  const below = ({ nested = {} }: ProtoNode, prefix: string): [string, ProtoNode][] =>
    Object.entries(nested).flatMap(([name, node]) => [
      [prefix + name, node],
      ...below(node, `${prefix}${name}.`),
    ]);
  return new Map(files.flatMap((file) => below(JSON.parse(readFileSync(file, 'utf8')) as ProtoNode, '')));
}

/** The full name of a type that is mentioned in `scope`. A scalar type comes back as it is. */
export function resolveName(definitions: Definitions, scope: string, type: string): string {
  const parts = scope.split('.');
  const candidates = parts.map((_, up) => [...parts.slice(0, parts.length - up), type].join('.'));
  return candidates.find((name) => definitions.has(name)) ?? type;
}
