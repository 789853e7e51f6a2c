/**
 * Refreshes the shape tables and types under `src/services/NAME/generated/` from Google's published definitions.
 *
 *   pip install --no-deps --target /tmp/discovery google-api-python-client
 *   npm run generate:shapes -- /tmp/discovery/googleapiclient/discovery_cache/documents [NAME…]
 */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { amended } from './shapes/amend.js';
import type { Discovery } from './shapes/discovery.js';
import { SOURCES } from './shapes/sources.js';
import { buildTable, tableText } from './shapes/table.js';
import { typesText } from './shapes/types.js';

const [documents, ...only] = process.argv.slice(2);
if (documents === undefined) throw new Error('Give the folder that holds the discovery documents.');

for (const source of SOURCES.filter(({ folder }) => only.length === 0 || only.includes(folder))) {
  const discovery = JSON.parse(readFileSync(join(documents, source.document), 'utf8')) as Discovery;
  const table = buildTable(source, amended(discovery, source.amendments));
  const folder = join('src/services', source.folder, 'generated');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'shapes.json'), tableText(table));
  writeFileSync(
    join(folder, 'types.ts'),
    typesText(table, `${source.document}, revision ${discovery.revision}`),
  );
  console.log(
    `${folder}: ${Object.keys(table.methods).length} methods, ${Object.keys(table.messages).length} messages`,
  );
}
