import { join, resolve } from 'node:path';
import { declaredBackends, initializedBackend, type Backend } from './backends.js';
import { entriesOf } from './files.js';
import { flagValues, workingFolders, type Invocation } from './invocation.js';

/** Where a command would keep Terraform state: on remote backends, and in these local files. */
export function locateState(invocation: Invocation): { remote: Backend[]; files: string[] } {
  const { env } = invocation;
  const remote: Backend[] = [];
  const files = new Set<string>();
  for (const folder of workingFolders(invocation)) {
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

function strings(values: readonly unknown[]): string[] {
  return values.filter((value) => typeof value === 'string').filter(Boolean);
}
