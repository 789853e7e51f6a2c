import { readDefinitions, type ProtoNode } from './proto-tree.js';

/** What a discovery document does not say of a field. */
export interface ProtoField {
  readonly position: number;
  readonly optional: boolean;
  readonly oneof?: string;
  readonly enum?: { readonly name: string; readonly values: Readonly<Record<string, number>> };
}

export type Protos = (message: string, field: string) => ProtoField | undefined;

const SHARED_PACKAGES = ['google.iam.v1', 'google.longrunning', 'google.rpc', 'google.type'];

export function readProtos(file: string, ownPackage: string): Protos {
  const definitions = readDefinitions([file]);
  const find = (name: string): ProtoNode | undefined => definitions.get(name);

  return (message, name) => {
    const scope = [ownPackage, ...SHARED_PACKAGES].find((candidate) => find(`${candidate}.${message}`));
    const { fields = {}, oneofs = {} } = find(`${scope ?? ''}.${message}`) ?? {};
    const field = fields[name];
    if (scope === undefined || !field) return undefined;
    const oneof = Object.keys(oneofs).find((candidate) => oneofs[candidate]?.oneof.includes(name));
    const type = [`${scope}.${message}.${field.type}`, `${scope}.${field.type}`, field.type].find(find) ?? '';
    const values = find(type)?.values;
    return {
      position: Object.keys(fields).indexOf(name),
      // proto3 writes an `optional` field as a oneof whose name starts with an underscore.
      optional: oneof?.startsWith('_') ?? false,
      oneof: oneof?.startsWith('_') ? undefined : oneof,
      enum: values && { name: type.replace(/^([a-z]\w*\.)+/, ''), values },
    };
  };
}
