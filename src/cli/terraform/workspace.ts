import { join, resolve } from 'node:path';
import { declaredBackends, initializedBackend, type Backend } from './backends.js';
import { entriesOf } from './files.js';

export interface Invocation {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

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

function strings(values: readonly unknown[]): string[] {
  return values.filter((value) => typeof value === 'string').filter(Boolean);
}
