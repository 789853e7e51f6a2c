import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { orNothing } from '../../util/attempt.js';
import { isObject } from '../../util/json.js';

export interface Invocation {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

interface Backend {
  readonly type: string;
  /** The file that declares it. */
  readonly origin: string;
  readonly path?: unknown;
  readonly workspaceDir?: unknown;
}

/** Strings, heredocs and comments. A heredoc's body may hold anything, a backend block included. */
const HCL_TEXT = /"(?:[^"\\\n]|\\.)*"|<<-?(\w+)\r?\n[\s\S]*?^\s*\1\s*$|#.*|\/\/.*|\/\*[\s\S]*?\*\//gm;
const HCL_BACKEND = /(?:^|[{}])\s*(?:backend\s+"?([\w-]+)"?|(cloud))\s*\{([^{}]*)/gm;

/** Where a command would keep Terraform state: on remote backends, and in these local files. */
export function locateState(invocation: Invocation): { remote: Backend[]; files: string[] } {
  const { cwd, env } = invocation;
  const chdirs = flagValues(invocation, 'chdir').map((folder) => resolve(cwd, folder));
  const remote: Backend[] = [];
  const files = new Set<string>();
  for (const folder of [...(chdirs.length > 0 ? chdirs : [cwd]), ...foldersEntered(invocation)]) {
    const backends = [
      ...declaredBackends(folder),
      ...initializedBackend(resolve(folder, env.TF_DATA_DIR || '.terraform')),
    ];
    remote.push(...backends.filter(({ type }) => type !== 'local'));
    const workspaces = strings([
      'terraform.tfstate.d',
      ...backends.map(({ workspaceDir }) => workspaceDir),
    ]).flatMap((parent) =>
      entriesOf(resolve(folder, parent)).map((name) => join(parent, name, 'terraform.tfstate')),
    );
    const paths = [
      'terraform.tfstate',
      ...backends.map(({ path }) => path),
      ...flagValues(invocation, 'state(?:-out)?'),
    ];
    for (const path of [...strings(paths), ...workspaces]) files.add(resolve(folder, path));
  }
  return { remote, files: [...files] };
}

/** Finds a flag among the arguments, inside a script given to a shell, and in Terraform's own variables. */
function flagValues({ argv, env }: Invocation, flag: string): string[] {
  const whole = new RegExp(`^--?${flag}=(.+)$`, 's');
  const bare = new RegExp(`^--?${flag}$`);
  const embedded = new RegExp(`(?:^|\\s)--?${flag}[= ]\\s*(?:"([^"]+)"|'([^']+)'|([^\\s;&|]+))`, 'g');
  const extra = Object.entries(env).flatMap(([name, value]) =>
    name.startsWith('TF_CLI_ARGS') ? [` ${value ?? ''}`] : [],
  );
  return [...argv, ...extra].flatMap((argument, index) => {
    if (bare.test(argument)) return argv.slice(index + 1, index + 2);
    return (
      whole.exec(argument)?.[1] ?? [...argument.matchAll(embedded)].map(([, a, b, c]) => a ?? b ?? c ?? '')
    );
  });
}

/** The folders that a script given to a shell changes into. */
function foldersEntered({ argv, cwd }: Invocation): string[] {
  const entered = argv.flatMap((argument) => [
    ...argument.matchAll(/(?:^|[\s;&|(])cd\s+(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g),
  ]);
  return entered.map(([, a, b, c]) => resolve(cwd, a ?? b ?? c ?? ''));
}

function declaredBackends(folder: string): Backend[] {
  return entriesOf(folder).flatMap((name) => {
    const origin = join(folder, name);
    if (/\.(tf|tofu)$/.test(name)) return backendsInHcl(textOf(origin), origin);
    return /\.(tf|tofu)\.json$/.test(name) ? backendsInJson(jsonOf(origin), origin) : [];
  });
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

/** What `terraform init` last set up, which is in force even if the configuration no longer says so. */
function initializedBackend(dataFolder: string): Backend[] {
  const origin = join(dataFolder, 'terraform.tfstate');
  const record = jsonOf(origin);
  const backend = isObject(record) && isObject(record.backend) ? record.backend : {};
  return typeof backend.type === 'string' && backend.type
    ? [backendOf(backend.type, backend.config, origin)]
    : [];
}

function backendOf(type: string, settings: unknown, origin: string): Backend {
  const { path, workspace_dir: workspaceDir } = isObject(settings) ? settings : {};
  return { type, origin, path, workspaceDir };
}

function strings(values: readonly unknown[]): string[] {
  return values.filter((value) => typeof value === 'string').filter(Boolean);
}

function entriesOf(folder: string): string[] {
  return orNothing(() => readdirSync(folder)) ?? [];
}

function textOf(file: string): string {
  return orNothing(() => readFileSync(file, 'utf8').replace(/^\uFEFF/, '')) ?? '';
}

function jsonOf(file: string): unknown {
  return orNothing((): unknown => JSON.parse(textOf(file)));
}
