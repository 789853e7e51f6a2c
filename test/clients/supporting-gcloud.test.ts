import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempFolder } from '../support/process.js';
import { gcloud } from './support/gcloud.js';

const REGION = '--region=us-central1';
const LOCATION = '--location=us-central1';

describe('gcloud on the supporting APIs', () => {
  test('a deploy fails on a missing secret, and passes once that and its connector are made', async (context) => {
    const { run, ok } = await gcloud(context);
    const deploy =
      'run deploy web --image=us-docker.pkg.dev/cloudrun/container/hello --set-secrets=KEY=key:latest';
    const failed = await run(deploy);
    expect(failed.code).toBe(1);
    expect(failed.stderr).toMatch(
      /ERROR: .*secrets\/key\/versions\/latest was not found[^]*dryfleet: Cloud Run could not use/,
    );

    await ok(`secrets create key --data-file=${join(tempFolder({ value: 'hunter2' }), 'value')}`);
    expect((await ok('secrets versions access latest --secret=key')).stdout).toBe('hunter2');
    await ok(`compute networks vpc-access connectors create bridge ${REGION} --range=10.8.0.0/28`);
    await ok(`${deploy} --vpc-connector=bridge`);
  });

  test('files go up to a bucket, whole or in chunks, and come back the same', async (context) => {
    const { ok, sandbox } = await gcloud(context);
    const large = Buffer.alloc(9 * 2 ** 20, 'large');
    const folder = tempFolder({ 'up/small.txt': 'small', 'up/large.bin': large });
    await ok('storage buckets create gs://files');
    await ok(`storage cp --recursive ${join(folder, 'up')} gs://files`);
    expect((await ok('storage cat gs://files/up/small.txt')).stdout).toBe('small');
    await ok(`storage cp gs://files/up/l*.bin ${folder}`);
    expect(readFileSync(join(folder, 'large.bin')).equals(large)).toBe(true);
    await ok('storage rm --recursive gs://files');
    expect(await sandbox.resources()).toEqual([]);
  });

  test('accounts, policies, databases, repositories, topics and key rings are made', async (context) => {
    const { ok, json, sandbox } = await gcloud(context);
    for (const command of [
      'services enable redis.googleapis.com',
      'iam service-accounts create runner',
      'projects add-iam-policy-binding dryfleet-project --member=user:a@example.com --role=roles/viewer',
      `sql instances create db --tier=db-f1-micro ${REGION}`,
      `artifacts repositories create images --repository-format=docker ${LOCATION}`,
      'pubsub topics create events',
      `kms keyrings create ring ${LOCATION}`,
    ]) {
      await ok(command);
    }
    expect(await json('artifacts repositories list')).toMatchObject([{ format: 'DOCKER' }]);
    expect((await sandbox.resources()).map(({ type }) => type).sort()).toEqual([
      'artifactregistry.repositories',
      'cloudkms.keyRings',
      'iam.serviceAccounts',
      'pubsub.topics',
      'sql.instances',
    ]);
  });
});
