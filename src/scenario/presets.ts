import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { assetPath } from '../util/assets.js';

/** The files of the built-in scenarios, by name. */
export function presetFiles(): Map<string, string> {
  const folder = assetPath('scenarios');
  const files = readdirSync(folder).sort();
  return new Map(files.map((file) => [basename(file, '.yaml'), join(folder, file)]));
}
