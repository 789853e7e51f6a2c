import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { root: import.meta.dirname, include: ['canary-rollback/*.test.js'], testTimeout: 30_000 },
});
