import { readdirSync, readFileSync } from 'node:fs';
import { orNothing } from '../../util/attempt.js';

/** Whether Terraform or OpenTofu reads a file of this name as configuration. */
export function isConfiguration(name: string): boolean {
  return /\.(tf|tofu)(\.json)?$/.test(name);
}

// What cannot be read here, Terraform cannot read either, so it counts as empty.

export function entriesOf(folder: string): string[] {
  return orNothing(() => readdirSync(folder)) ?? [];
}

export function textOf(file: string): string {
  return orNothing(() => readFileSync(file, 'utf8').replace(/^\uFEFF/, '')) ?? '';
}

export function jsonOf(file: string): unknown {
  return orNothing((): unknown => JSON.parse(textOf(file)));
}
