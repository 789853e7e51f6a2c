import { camelCase } from '../../src/util/text.js';
import { resolveName, type Definitions, type ProtoNode, type ProtoNodeField } from './proto-tree.js';

/** A `google.protobuf.FileDescriptorProto` in JSON. Each holds one package. */
export interface DescriptorFile {
  readonly name: string;
  readonly package: string;
  readonly syntax: 'proto3';
  readonly enumType: object[];
  readonly messageType: object[];
}

/** Under its own name, a mask's paths would have to be in snake case. Cloud Run takes either spelling. */
const renamed = (name: string): string => name.replace('google.protobuf.FieldMask', 'google.protobuf.Paths');

/** The descriptors of these types and of all that they reach, each package after those that it uses. */
export function descriptorFiles(definitions: Definitions, roots: readonly string[]): DescriptorFile[] {
  const files = new Map<string, DescriptorFile>();
  const seen = new Set<string>();

  function add(name: string): void {
    const [top = '', pack = '', short = ''] = /^([a-z\d.]+)\.(\w+)/.exec(renamed(name)) ?? [];
    if (seen.has(top)) return;
    seen.add(top);
    const full = name.split('.', top.split('.').length).join('.');
    const node = definitions.get(full) ?? {};
    const described = node.values ? enumeration(short, node) : message(full, short, node);
    const file = files.get(pack) ?? {
      name: pack,
      package: pack,
      syntax: 'proto3',
      enumType: [],
      messageType: [],
    };
    file[node.values ? 'enumType' : 'messageType'].push(described);
    files.set(pack, file);
  }

  function message(full: string, name: string, { fields = {}, oneofs = {}, nested = {} }: ProtoNode): object {
    // proto3 writes an `optional` field as a oneof whose name starts with an underscore. Those come last.
    const groups = Object.keys(oneofs).sort((a, b) => Number(a.startsWith('_')) - Number(b.startsWith('_')));
    const inner = Object.entries(nested);
    const maps = Object.entries(fields).filter(([, { keyType }]) => keyType);
    return {
      name,
      field: Object.entries(fields).map(([fieldName, declared]) => {
        const index = groups.findIndex((group) => oneofs[group]?.oneof.includes(fieldName));
        const presence = index >= 0 && { oneofIndex: index, proto3Optional: groups[index]?.startsWith('_') };
        return { ...field(full, fieldName, declared), ...presence };
      }),
      oneofDecl: orNone(groups.map((group) => ({ name: group }))),
      enumType: orNone(inner.filter(([, node]) => node.values).map((entry) => enumeration(...entry))),
      nestedType: orNone([
        ...inner.filter(([, node]) => node.fields).map(([key, node]) => message(`${full}.${key}`, key, node)),
        ...maps.map(([key, { keyType = '', type }]) => ({
          name: entryName(key),
          field: [field(full, 'key', { id: 1, type: keyType }), field(full, 'value', { id: 2, type })],
          options: { mapEntry: true },
        })),
      ]),
    };
  }

  function field(scope: string, name: string, { id, type, rule, keyType }: ProtoNodeField): object {
    const common = {
      name,
      jsonName: camelCase(name),
      number: id,
      label: rule || keyType ? 'LABEL_REPEATED' : undefined,
    };
    if (keyType) return { ...common, type: 'TYPE_MESSAGE', typeName: `.${scope}.${entryName(name)}` };
    const target = resolveName(definitions, scope, type);
    const node = definitions.get(target);
    if (!node) return { ...common, type: `TYPE_${type.toUpperCase()}` };
    add(target);
    return { ...common, type: node.values ? 'TYPE_ENUM' : 'TYPE_MESSAGE', typeName: `.${renamed(target)}` };
  }

  roots.forEach(add);
  return inOrderOfUse([...files.values()]);
}

function inOrderOfUse(files: DescriptorFile[]): DescriptorFile[] {
  const uses = (file: DescriptorFile, other: DescriptorFile): boolean =>
    file !== other && JSON.stringify(file).includes(`".${other.package}.`);
  const next = files.find((file) => !files.some((other) => uses(file, other)));
  return next ? [next, ...inOrderOfUse(files.filter((file) => file !== next))] : files;
}

function enumeration(name: string, { values = {} }: ProtoNode): object {
  return { name, value: Object.entries(values).map(([key, number]) => ({ name: key, number })) };
}

function entryName(field: string): string {
  return camelCase(`_${field}Entry`);
}

function orNone<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}
