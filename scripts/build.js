/** Builds `dist/`: the bundled command, library and dashboard, their types, and the licences of what is bundled. */
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';

const { values } = parseArgs({
  options: { out: { type: 'string', default: 'dist' }, quick: { type: 'boolean', default: false } },
});
const { out } = values;

/** Fastify loads these only for features that dryfleet does not use: schema compiling, logging and `inject`. */
const UNUSED = ['@fastify/ajv-compiler', '@fastify/fast-json-stringify-compiler', 'pino', 'light-my-request'];

/** Bundled CommonJS packages call `require` for Node's own modules. */
const REQUIRE = `import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);`;

/** What Fastify and Commander require at their start and use only later, or never. Loading it is a tenth of start-up. */
const deferImports = {
  name: 'defer-imports',
  setup(bundler) {
    bundler.onResolve(
      { filter: /^(node:(https|http2|dns|child_process)|semver)$/ },
      ({ path, importer, resolveDir }) =>
        /node_modules[\\/](fastify|commander)[\\/]/.test(importer)
          ? { path, namespace: 'deferred', pluginData: resolveDir }
          : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'deferred' }, ({ path, pluginData }) => ({
      contents: `module.exports = new Proxy({}, { get: (_, key) => require('${path}')[key] });`,
      resolveDir: pluginData,
    }));
  },
};

const COMMON = {
  plugins: [deferImports],
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  // esbuild is loaded only when the server runs from the source, to build the dashboard.
  external: [...UNUSED, 'vitest', 'esbuild'],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: 'none',
};

async function bundle() {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts', vitest: 'src/vitest.ts' },
    outdir: out,
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    format: 'esm',
    banner: { js: REQUIRE },
    metafile: true,
  });
  chmodSync(join(out, 'cli.js'), 0o755);
  return Object.keys(metafile.inputs);
}

async function bundleDashboard() {
  const { metafile } = await build({
    entryPoints: ['src/ui/main.tsx', 'src/ui/logo.svg'],
    loader: { '.svg': 'copy' },
    outdir: join(out, 'ui'),
    bundle: true,
    minify: true,
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

/** Node can `require` the ES module, but Jest's own loader cannot. */
function bundleCommonJs() {
  return build({
    ...COMMON,
    entryPoints: ['src/index.ts'],
    outfile: join(out, 'index.cjs'),
    format: 'cjs',
    define: { 'import.meta.url': '__importMetaUrl' },
    banner: {
      js: `'use strict'; const __importMetaUrl = require('node:url').pathToFileURL(__filename).href;`,
    },
  });
}

/** Keeps only the declarations that the public entry points reach. */
function declare() {
  const all = mkdtempSync(join(tmpdir(), 'dryfleet-types-'));
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const flags = ['--declaration', '--emitDeclarationOnly', '--noCheck', '--rootDir', '.', '--outDir', all];
  execFileSync(process.execPath, [tsc, ...flags], { stdio: 'inherit' });
  const files = new Set(['index.d.ts', 'vitest.d.ts']);
  for (const file of files) {
    const source = join(all, 'src', file);
    cpSync(source, join(out, 'types', file));
    if (file !== 'vitest.d.ts') cpSync(source, join(out, 'types-cjs', file));
    for (const [, path] of readFileSync(source, 'utf8').matchAll(/from '(\.[^']*)\.js'/g)) {
      files.add(join(dirname(file), `${path}.d.ts`));
    }
  }
  writeFileSync(join(out, 'types-cjs', 'package.json'), '{ "type": "commonjs" }\n');
  rmSync(all, { recursive: true });
}

/** For a package with no licence file: the notices at the top of its bundled files. */
function headerNotices(folder, inputs) {
  const headers = inputs
    .filter((input) => input.startsWith(`${folder}/`))
    .flatMap((input) => /^\/\/ Copyright.*\n(\/\/.*\n)*/.exec(readFileSync(input, 'utf8'))?.[0] ?? []);
  return [...new Set(headers)].join('\n').replace(/^\/\/ ?/gm, '');
}

function credit(inputs) {
  const folders = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? readFileSync(join(folder, file), 'utf8') : headerNotices(folder, inputs);
    return `${name} ${version} (${license})\n\n${text.trim()}\n`;
  });
  writeFileSync(join(out, 'THIRD-PARTY-NOTICES.txt'), notices.join(`\n${'-'.repeat(80)}\n\n`));
}

rmSync(out, { recursive: true, force: true });
credit([...(await bundle()), ...(await bundleDashboard())]);
await bundleCommonJs();
// Declarations take most of the time, and tests of the bundles do not need them.
if (!values.quick) declare();
