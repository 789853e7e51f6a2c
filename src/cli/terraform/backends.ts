import { join } from 'node:path';
import { isObject } from '../../util/json.js';
import { entriesOf, isConfiguration, jsonOf, textOf } from './files.js';

export interface Backend {
  readonly type: string;
  /** The file that declares it. */
  readonly origin: string;
  readonly path?: unknown;
  readonly workspaceDir?: unknown;
}

/** Strings, heredocs and comments. A heredoc's body may hold anything, a backend block included. */
const HCL_TEXT = /"(?:[^"\\\n]|\\.)*"|<<-?(\w+)\r?\n[\s\S]*?^\s*\1\s*$|#.*|\/\/.*|\/\*[\s\S]*?\*\//gm;
const HCL_BACKEND = /(?:^|[{}])\s*(?:backend\s+"?([\w-]+)"?|(cloud))\s*\{([^{}]*)/gm;

export function declaredBackends(folder: string): Backend[] {
  return entriesOf(folder)
    .filter(isConfiguration)
    .flatMap((name) => {
      const origin = join(folder, name);
      return name.endsWith('.json')
        ? backendsInJson(jsonOf(origin), origin)
        : backendsInHcl(textOf(origin), origin);
    });
}

/** What `terraform init` last set up, which is in force even if the configuration no longer says so. */
export function initializedBackend(dataFolder: string): Backend[] {
  const origin = join(dataFolder, 'terraform.tfstate');
  const record = jsonOf(origin);
  const backend = isObject(record) && isObject(record.backend) ? record.backend : {};
  return typeof backend.type === 'string' && backend.type
    ? [backendOf(backend.type, backend.config, origin)]
    : [];
}

function backendsInHcl(text: string, origin: string): Backend[] {
  const code = text.replace(HCL_TEXT, (token) => (token.startsWith('"') ? token : ''));
  // Other blocks are called `backend` or `cloud` too, in resources, so only `terraform` blocks count.
  return terraformBlocks(code).flatMap((block) =>
    [...block.matchAll(HCL_BACKEND)].map(([, type, cloud, body = '']) => ({
      type: type ?? cloud ?? '',
      origin,
      path: /\bpath\s*=\s*"([^"]*)"/.exec(body)?.[1],
      workspaceDir: /\bworkspace_dir\s*=\s*"([^"]*)"/.exec(body)?.[1],
    })),
  );
}

function terraformBlocks(code: string): string[] {
  return [...code.matchAll(/^\s*terraform\s*\{/gm)].map(({ index }) => {
    let depth = 0;
    for (const { 0: token, index: offset } of code.slice(index).matchAll(/"(?:[^"\\\n]|\\.)*"|[{}]/g)) {
      if (token === '{') depth++;
      else if (token === '}' && --depth === 0) return code.slice(index, index + offset);
    }
    return code.slice(index);
  });
}

function backendsInJson(config: unknown, origin: string): Backend[] {
  const blocks = (value: unknown): Record<string, unknown>[] => [value].flat().filter(isObject);
  return blocks(isObject(config) && config.terraform).flatMap(({ backend, cloud }) => [
    ...(cloud === undefined ? [] : [{ type: 'cloud', origin }]),
    ...blocks(backend)
      .flatMap((types) => Object.entries(types))
      .map(([type, settings]) => backendOf(type, blocks(settings)[0], origin)),
  ]);
}

function backendOf(type: string, settings: unknown, origin: string): Backend {
  const { path, workspace_dir: workspaceDir } = isObject(settings) ? settings : {};
  return { type, origin, path, workspaceDir };
}
