#!/usr/bin/env node
/**
 * The `dryfleet` command. It loads the bundle's chunks with the bytecode that the build saved for them, since compiling
 * is half of start-up. V8 turns down bytecode of another version of itself, and then compiles as usual.
 */
'use strict';
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const CHUNKS = join(__dirname, 'chunks');

/** By file name. The build reads the scripts, to save their bytecode. */
const loaded = new Map();

function load(name) {
  if (!name.startsWith('./')) return require(name);
  if (!loaded.has(name)) {
    const filename = join(CHUNKS, name);
    const cache = `${filename}.bytecode`;
    const source = `(function (require, module, exports, __filename) {${readFileSync(filename, 'utf8')}\n})`;
    const script = new Script(source, {
      filename,
      cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
    });
    const chunk = { script, cache, exports: {} };
    loaded.set(name, chunk);
    script.runInThisContext()(load, chunk, chunk.exports, filename);
  }
  return loaded.get(name).exports;
}

module.exports = loaded;
load('./cli.cjs');
