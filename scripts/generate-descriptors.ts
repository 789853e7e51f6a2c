/** Refreshes what the gRPC server knows of Cloud Run v2, from the protos that Google's Node client ships. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { descriptorFiles } from './shapes/descriptors.js';
import { readDefinitions, resolveName, type ProtoMethod } from './shapes/proto-tree.js';
import { camelCase } from '../src/util/text.js';

const FOLDER = 'src/routes/grpc/generated';
const SERVED = /^google\.(cloud\.run\.v2|longrunning)\./;
const ERROR_DETAILS = /^google\.rpc\.\w+$/;

/** The protos leave it to each API to say where its operations are. */
const OPERATION = '/v2/{name=projects/*/locations/*/operations/*}';
const OPERATION_RULES: Readonly<Record<string, HttpRule>> = {
  GetOperation: { get: OPERATION },
  DeleteOperation: { delete: OPERATION },
  WaitOperation: { post: `${OPERATION}:wait`, body: '*' },
  ListOperations: { get: '/v2/{name=projects/*/locations/*}/operations' },
};

interface HttpRule extends Partial<Record<'get' | 'post' | 'patch' | 'delete' | 'body', string>> {
  readonly additional_bindings?: HttpRule | HttpRule[];
}

function httpRule(service: string, name: string, { parsedOptions = [] }: ProtoMethod): HttpRule | undefined {
  if (service.endsWith('.Operations')) return OPERATION_RULES[name];
  return parsedOptions.map((option) => option['(google.api.http)']).find(Boolean) as HttpRule | undefined;
}

function routesOf({ body, additional_bindings: more = [], ...verbs }: HttpRule): string[] {
  const own = Object.entries(verbs).map(([verb, path]) => `${verb.toUpperCase()} ${camelCase(path)}`);
  return [...own, ...[more].flat().flatMap(routesOf)];
}

const definitions = readDefinitions([
  'node_modules/google-gax/build/protos/status.json',
  'node_modules/@google-cloud/run/build/protos/protos.json',
]);

const methods = [...definitions]
  .filter(([name]) => SERVED.test(name))
  .flatMap(([service, { methods: declared = {} }]) =>
    Object.entries(declared).flatMap(([name, method]) => {
      const rule = httpRule(service, name, method);
      const request = resolveName(definitions, service, method.requestType);
      const response = resolveName(definitions, service, method.responseType);
      const body = rule?.body && camelCase(rule.body);
      return rule ? [{ path: `/${service}/${name}`, request, response, routes: routesOf(rule), body }] : [];
    }),
  );

const files = descriptorFiles(definitions, [
  ...[...definitions.keys()].filter((name) => ERROR_DETAILS.test(name)),
  ...methods.flatMap(({ request, response }) => [request, response]),
]);

/** One line for each method and type, so that a refresh gives a diff that can be read. */
const lines = (items: readonly object[]): string => items.map((item) => JSON.stringify(item)).join(',\n');
const fileTexts = files.map(
  ({ messageType, ...file }) =>
    `${JSON.stringify(file).slice(0, -1)},"messageType":[\n${lines(messageType)}\n]}`,
);
mkdirSync(FOLDER, { recursive: true });
writeFileSync(`${FOLDER}/methods.json`, `[\n${lines(methods)}\n]\n`);
writeFileSync(`${FOLDER}/descriptors.json`, `{"file":[\n${fileTexts.join(',\n')}\n]}\n`);
console.log(`${FOLDER}: ${methods.length} methods, ${files.length} packages`);
