import { resolve } from 'node:path';

export interface Invocation {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** Every folder in which a command may run Terraform. One too many is safer than one too few. */
export function workingFolders(invocation: Invocation): string[] {
  const { argv, cwd } = invocation;
  const entered = foldersEntered(invocation);
  const chdirs = flagValues(invocation, 'chdir');
  // A script may use `-chdir` for one command and not for the next.
  const leavesCwd = chdirs.some((chdir) => argv.includes(`-chdir=${chdir}`));
  const changedTo = [cwd, ...entered].flatMap((from) => chdirs.map((chdir) => resolve(from, chdir)));
  return [...new Set([...(leavesCwd ? [] : [cwd]), ...entered, ...changedTo])];
}

/** Finds a flag among the arguments, inside a script given to a shell, and in Terraform's own variables. */
export function flagValues({ argv, env }: Invocation, flag: string): string[] {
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

/** The folders that a script given to a shell changes into. A `cd` may follow the one before, or start afresh. */
function foldersEntered({ argv, cwd }: Invocation): string[] {
  const steps = argv.flatMap((argument) => [
    ...argument.matchAll(/(?:^|[\s;&|(])(?:cd|pushd)\s+(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g),
  ]);
  let current = cwd;
  return steps.flatMap(([, a, b, c]) => {
    const step = a ?? b ?? c ?? '';
    current = resolve(current, step);
    return [resolve(cwd, step), current];
  });
}
