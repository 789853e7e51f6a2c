# For a repository that has dryfleet among its devDependencies. It needs no cloud account and no secret.
name: terraform
on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - run: npm ci
      # Providers are downloaded first, since nothing but the emulator can be reached under `exec`.
      - run: terraform init
      - run: npx --no dryfleet exec -- terraform test
