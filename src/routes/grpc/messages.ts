import {
  createFileRegistry,
  fromBinary,
  fromJson,
  toBinary,
  toJson,
  type DescMessage,
  type JsonValue,
} from '@bufbuild/protobuf';
import { FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';
import { googleError } from '../../services/google/errors.js';
import { isObject, jsonOf, type JsonObject } from '../../util/json.js';
import { clip, messageOf } from '../../util/text.js';
import descriptors from './generated/descriptors.json' with { type: 'json' };

const registry = createFileRegistry(fromJson(FileDescriptorSetSchema, descriptors as JsonValue));

/** Answers are never mutated, so one that is read again and again is encoded once. */
const encoded = new WeakMap<object, Uint8Array>();

export function isKnownType(typeUrl: unknown): boolean {
  return typeof typeUrl === 'string' && registry.getMessage(typeUrl.replace(/.*\//, '')) !== undefined;
}

/** A binary message as proto JSON. */
export function decodeMessage(type: string, bytes: Uint8Array): JsonObject {
  const schema = schemaOf(type);
  try {
    return toJson(schema, fromBinary(schema, bytes), { registry }) as JsonObject;
  } catch (error) {
    throw googleError('INVALID_ARGUMENT', `The request is not a valid ${type}: ${clip(messageOf(error))}`);
  }
}

/** Fields that are newer than the protos are left out. */
export function encodeMessage(type: string, value: object): Uint8Array {
  let bytes = encoded.get(value);
  if (!bytes) {
    const schema = schemaOf(type);
    const json = JSON.parse(jsonOf(value), withHeadersAsList) as JsonValue;
    bytes = toBinary(schema, fromJson(schema, json, { registry, ignoreUnknownFields: true }));
    encoded.set(value, bytes);
  }
  return bytes;
}

/** Over REST a worker pool's probe can have one header in place of a list, because Terraform needs it so. */
function withHeadersAsList(key: string, value: unknown): unknown {
  return key === 'httpHeaders' && isObject(value) ? [value] : value;
}

function schemaOf(type: string): DescMessage {
  const schema = registry.getMessage(type);
  if (!schema) throw new Error(`There is no descriptor of ${type}`);
  return schema;
}
