import type { Api } from '../api.js';
import { googleErrorBody } from '../google/errors.js';
import { run } from './methods.js';

export const cloudRun: Api = {
  id: 'run',
  title: 'Cloud Run v2',
  actions: run.complete([]),
  workers: {},
  errorBody: googleErrorBody,
  schemas: () => run.schemas(),
  resources: () => [],
};
