import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { guardState } from '../../src/cli/terraform/guard.js';
import { tempFolder } from '../support/process.js';

const state = (attributes: object = { id: 'real' }, mode = 'managed') =>
  JSON.stringify({
    version: 4,
    resources: [{ mode, type: 'google_thing', name: 'it', instances: [{ attributes }] }],
  });

const guard = (cwd: string, argv = ['terraform', 'apply'], env = {}, allow = false) =>
  guardState({ argv, cwd, env }, allow);

describe('the guard of Terraform state', () => {
  test.each<[string, Record<string, string>, string[]?, object?]>([
    [
      'remote backend "gcs"',
      { 'main.tf': 'terraform {\n  required_providers {}\n  backend "gcs" {\n bucket = "b"\n }\n}' },
    ],
    ['remote backend "s3"', { 'main.tofu': '\uFEFFterraform { backend "s3" {} }\r\n' }],
    ['remote backend "cloud"', { 'main.tf': 'terraform {\n  cloud {\n workspaces { name = "w" }\n }\n}' }],
    ['remote backend "oss"', { 'main.tf.json': '{"terraform":[{"backend":{"oss":{}}}]}' }],
    ['remote backend "gcs"', { '.terraform/terraform.tfstate': '{"backend":{"type":"gcs"}}' }],
    [
      'remote backend "gcs"',
      { 'data/terraform.tfstate': '{"backend":{"type":"gcs"}}' },
      undefined,
      { TF_DATA_DIR: 'data' },
    ],
    ['google_thing.it', { 'terraform.tfstate.d/prod/terraform.tfstate': state() }],
    [
      'google_thing.it',
      {
        'main.tf': 'terraform {\n backend "local" {\n path = "kept/live.json"\n }\n}',
        'kept/live.json': state(),
      },
    ],
    ['google_thing.it', { 'my infra/terraform.tfstate': state() }, ['terraform', '-chdir=my infra', 'apply']],
    [
      'google_thing.it',
      { 'infra/terraform.tfstate': state() },
      ['sh', '-c', 'terraform -chdir=infra init && true'],
    ],
    ['google_thing.it', { 'infra/terraform.tfstate': state() }, ['sh', '-c', 'cd infra && terraform apply']],
    [
      'google_thing.it',
      { 'terraform.tfstate': state() },
      ['sh', '-c', 'terraform -chdir=infra apply; terraform apply'],
    ],
    [
      'google_thing.it',
      { 'infra/prod/terraform.tfstate': state() },
      ['sh', '-c', 'cd infra && terraform -chdir=prod apply'],
    ],
    [
      'google_thing.it',
      { 'infra/prod/terraform.tfstate': state() },
      ['sh', '-c', 'cd infra && cd prod && terraform apply'],
    ],
    [
      'google_thing.it',
      { 'b/terraform.tfstate': state() },
      ['sh', '-c', '(cd a && true); (cd b && terraform apply)'],
    ],
    [
      'google_thing.it',
      { 'infra/terraform.tfstate': state() },
      ['bash', '-c', 'pushd infra && terraform apply'],
    ],
    ['google_thing.it', { 'other.json': state() }, ['terraform', 'apply', '-state', 'other.json']],
    ['google_thing.it', { 'other.json': state() }, undefined, { TF_CLI_ARGS_apply: '-state=other.json' }],
    ['cannot be read', { 'terraform.tfstate': '{"encrypted_data":"…"}' }],
  ])('refuses %s in %j', (message, files, argv, env) => {
    const cwd = tempFolder(files);
    expect(() => guard(cwd, argv, env)).toThrow(message);
    expect(() => guard(cwd, argv, env, true)).not.toThrow();
  });

  test.each<Record<string, string>>([
    { 'main.tf': 'terraform {\n  # backend "gcs" {}\n  /* cloud {\n} */\n}' },
    { 'main.tf': 'terraform {}\nresource "a" "b" {\n  backend {\n }\n  cloud {\n }\n}' },
    { 'main.tf': 'locals {\n  text = <<-EOT\nterraform {\n  backend "gcs" {}\n}\n  EOT\n}' },
    { 'main.tf': 'terraform {\n  backend "local" {}\n}', 'terraform.tfstate': '' },
    { 'terraform.tfstate': state({ id: 'read' }, 'data') },
    { 'terraform.tfstate': state({ creator: 'user@dryfleet.invalid' }) },
  ])('lets %j through', (files) => {
    expect(() => guard(tempFolder(files))).not.toThrow();
  });

  test('leaves the working folder alone when Terraform itself is sent to another', () => {
    const cwd = tempFolder({ 'terraform.tfstate': state() });
    expect(() => guard(cwd, ['terraform', '-chdir=copy', 'apply'])).not.toThrow();
  });

  test('knows the state that was made under it, until something else changes that', () => {
    const cwd = tempFolder();
    const first = guard(cwd);
    writeFileSync(join(cwd, 'terraform.tfstate'), state({ id: 'web', uid: 'emulated' }));
    first.recordEmulatedState();
    expect(() => guard(cwd)).not.toThrow();
    writeFileSync(join(cwd, 'terraform.tfstate'), state({ id: 'web', uid: 'real' }));
    expect(() => guard(cwd)).toThrow('not made under dryfleet');
  });

  test('does not take real state for its own after one override', () => {
    const cwd = tempFolder({ 'terraform.tfstate': state() });
    guard(cwd, undefined, {}, true).recordEmulatedState();
    expect(() => guard(cwd)).toThrow('not made under dryfleet');
  });
});
