import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The path of a file in the package's `assets/` folder, from the bundle and from the source alike. */
export function assetPath(name: string): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'assets', name))) {
    if (dirname(folder) === folder) throw new Error(`The dryfleet package is missing assets/${name}.`);
    folder = dirname(folder);
  }
  return join(folder, 'assets', name);
}
