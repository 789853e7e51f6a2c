import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** The layers of `src/`, top first. A layer may import only those after it. */
const LAYERS = [
  'cli',
  'vitest.ts',
  'index.ts',
  'emulator.ts',
  'client',
  'server.ts',
  'listener',
  'routes',
  'scenario',
  'sandbox',
  'faults',
  'services',
  'lro',
  'store',
  'util',
  'contract',
];
const GOOGLE = ['google', 'cloud-run', 'compute', 'supporting'];
const ALIBABA = ['alibaba', 'sae', 'asm'];

const isFile = (layer) => layer.endsWith('.ts');

/** Forbids imports of the layers above, for the files that are `depth` folders below `src/`. */
function upwardImports(layer, depth) {
  const toSrc = depth === 0 ? '\\./' : '\\.\\./'.repeat(depth);
  return LAYERS.slice(0, LAYERS.indexOf(layer)).map((above) => ({
    regex: `^${toSrc}${isFile(above) ? above.replace('.ts', '\\.js$') : `${above}/`}`,
    message: `${layer} must not import ${above}: imports point down the layers.`,
  }));
}

function restrict(layer, folder = layer, more = []) {
  const base = isFile(layer) ? 0 : folder.split('/').length;
  const globs = isFile(layer) ? [layer] : ['*.ts', '*/*.ts', '*/*/*.ts'].map((glob) => `${folder}/${glob}`);
  return globs.map((glob, extra) => ({
    files: [`src/${glob}`],
    rules: {
      'no-restricted-imports': ['error', { patterns: [...upwardImports(layer, base + extra), ...more] }],
    },
  }));
}

const noHttp = { regex: '^(fastify|@fastify/|node:(https?|net|timers))', message: 'Services know no HTTP.' };
const apartFrom = (folders) => ({
  regex: `^(\\.\\./)+(${folders.join('|')})/`,
  message: 'Google and Alibaba services do not import each other.',
});

export default defineConfig(
  { ignores: ['dist', 'coverage', '.tools', '**/generated'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.{ts,tsx}'], extends: [tseslint.configs.recommended] },
  {
    files: ['src/**/*.{ts,tsx}', 'scripts/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowNumber: true, allowBoolean: true },
      ],
    },
  },
  LAYERS.flatMap((layer) => restrict(layer, layer, layer === 'services' ? [noHttp] : [])),
  GOOGLE.flatMap((name) => restrict('services', `services/${name}`, [noHttp, apartFrom(ALIBABA)])),
  ALIBABA.flatMap((name) => restrict('services', `services/${name}`, [noHttp, apartFrom(GOOGLE)])),
  {
    files: ['src/services/**/*.ts'],
    rules: {
      'no-restricted-globals': ['error', 'setTimeout', 'setInterval', 'performance'],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: 'Use world.now.' },
        { object: 'Math', property: 'random', message: 'Use world.random().' },
      ],
    },
  },
  ['*', '*/*'].map((glob, depth) => ({
    // The dashboard runs in a browser, and knows the server only by the control API.
    files: [`src/ui/${glob}.{ts,tsx}`],
    rules: { 'no-restricted-imports': ['error', { patterns: upwardImports('util', depth + 1) }] },
  })),
  { files: ['test/**/*.ts'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
