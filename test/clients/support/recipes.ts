import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The first block of code in this language under a heading of docs/clients.md, so that what it shows is what runs. */
export function recipe(heading: string, language: string): string {
  const page = readFileSync(join(import.meta.dirname, '../../../docs/clients.md'), 'utf8');
  const section = page.split(/^#+ /m).find((text) => text.startsWith(`${heading}\n`));
  const code = section?.split(`\`\`\`${language}\n`)[1]?.split('```')[0];
  if (code === undefined) throw new Error(`docs/clients.md has no ${language} block under "${heading}"`);
  return code;
}
