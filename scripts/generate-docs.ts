/** Rewrites the files that derive from the table of actions: `openapi/` and `docs/coverage.md`. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { generatedFiles } from './generated-files.js';

mkdirSync('openapi', { recursive: true });
for (const [path, text] of await generatedFiles()) writeFileSync(path, text);
