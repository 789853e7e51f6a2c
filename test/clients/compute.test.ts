import { describe, test } from 'vitest';
import { configuration, workspace } from './support/terraform.js';

describe('Terraform', () => {
  test.for(['mig-zonal', 'mig-rolling', 'mig-stateful', 'health-checks'])('%s', async (name, context) => {
    await (await workspace(context, configuration(name))).cycle();
  });
});
