import type { Source } from './sources.js';

const STANDARD = 'create delete get list patch';
const IAM = 'getIamPolicy setIamPolicy testIamPermissions';

/** `served` has the verbs of each collection, which is named by the end of its id. Other methods answer 501. */
function source(
  folder: string,
  document: string,
  protoPackage: string,
  served: Readonly<Record<string, string>>,
  more: Partial<Source> = {},
): Source {
  const methods = Object.entries(served).map(([name, verbs]) => `${name}\\.(${verbs.replaceAll(' ', '|')})`);
  return {
    folder: `supporting/${folder}`,
    document: `${document}.json`,
    package: protoPackage,
    prefix: `/${document.replace(/\..*/, '')}/`,
    schemaPrefix: /^Google(ApiServiceusageV1|DevtoolsArtifactregistryV1|IamV1|Longrunning|Rpc|Type)/,
    methods: new RegExp(`\\.(${methods.join('|')})$`),
    ...more,
  };
}

export const SUPPORTING: readonly Source[] = [
  source(
    'resource-manager',
    'cloudresourcemanager.v1',
    'google.cloudresourcemanager.v1',
    {
      projects: `create delete get getAncestry list undelete update ${IAM}`,
      operations: 'get',
    },
    {
      amendments: {
        method: (method) => ({ ...method, flatPath: method.flatPath?.replace('{resource}', '{projectId}') }),
      },
    },
  ),
  source('billing', 'cloudbilling.v1', 'google.cloud.billing.v1', {
    projects: 'getBillingInfo updateBillingInfo',
    billingAccounts: 'testIamPermissions',
  }),
  source(
    'service-usage',
    'serviceusage.v1',
    'google.api.serviceusage.v1',
    { services: 'batchEnable batchGet disable enable generateServiceIdentity get list', operations: 'get' },
    {
      amendments: {
        omit: /^GoogleApiServiceusageV1ServiceConfig\.(?!name|title)/,
        method: (method) => ({
          ...method,
          flatPath: method.flatPath?.replace('{v1Id}/{v1Id1}', 'projects/{projectsId}'),
        }),
        // From v1beta1: the google-beta provider shares the endpoint of the GA one.
        moreMethods: [
          {
            id: 'serviceusage.services.generateServiceIdentity',
            httpMethod: 'POST',
            path: 'v1/projects/{projectsId}/services/{servicesId}:generateServiceIdentity',
            response: { $ref: 'Operation' },
          },
        ],
      },
    },
  ),
  source('iam', 'iam.v1', 'google.iam.admin.v1', {
    serviceAccounts: `${STANDARD} update enable disable ${IAM}`,
    'serviceAccounts.keys': 'create delete get list enable disable',
    workloadIdentityPools: `${STANDARD} listAttestationRules ${IAM}`,
    'workloadIdentityPools.providers': STANDARD,
    'workloadIdentityPools(.providers)?.operations': 'get',
    'projects.roles': `${STANDARD} undelete`,
  }),
  source('secret-manager', 'secretmanager.v1', 'google.cloud.secretmanager.v1', {
    locations: 'list',
    secrets: `${STANDARD} addVersion ${IAM}`,
    versions: 'access destroy disable enable get list',
  }),
  source(
    'storage',
    'storage.v1',
    'google.storage.v1',
    {
      buckets: `insert delete get list patch update getStorageLayout lockRetentionPolicy ${IAM}`,
      objects: 'insert delete get list patch update copy rewrite',
      notifications: 'insert delete get list',
      serviceAccount: 'get',
      anywhereCaches: 'list',
      managedFolders: 'list',
    },
    {
      prefix: '/storage/v1/',
      presence: true,
      amendments: { omit: /^(AnywhereCaches|ManagedFolders)\.items$/ },
      // `Object` would hide the type of that name.
      schemaNames: { Object: 'StorageObject' },
    },
  ),
  source(
    'sql',
    'sqladmin.v1beta4',
    'google.cloud.sql.v1beta4',
    {
      instances: 'insert delete get list patch update restart listServerCas',
      databases: 'insert delete get list patch update',
      users: 'insert delete get list update',
      operations: 'get list',
    },
    { prefix: '/', presence: true, amendments: { omit: /^Operation\.\w+Context$/ } },
  ),
  source('service-networking', 'servicenetworking.v1', 'google.cloud.servicenetworking.v1', {
    connections: 'create deleteConnection list patch',
    operations: 'get',
  }),
  source('vpc-access', 'vpcaccess.v1', 'google.cloud.vpcaccess.v1', {
    locations: 'list',
    connectors: STANDARD,
    operations: 'get list',
  }),
  source('filestore', 'file.v1', 'google.cloud.filestore.v1', {
    instances: STANDARD,
    operations: 'get list delete',
  }),
  source('network-services', 'networkservices.v1', 'google.cloud.networkservices.v1', {
    meshes: STANDARD,
    operations: 'get list delete',
  }),
  source('kms', 'cloudkms.v1', 'google.cloud.kms.v1', {
    locations: 'list',
    keyRings: `create get list ${IAM}`,
    cryptoKeys: `create get list patch updatePrimaryVersion ${IAM}`,
    cryptoKeyVersions: 'create get list patch destroy restore',
  }),
  source('artifact-registry', 'artifactregistry.v1', 'google.devtools.artifactregistry.v1', {
    locations: 'list',
    repositories: `${STANDARD} ${IAM}`,
    operations: 'get',
  }),
  source('scheduler', 'cloudscheduler.v1', 'google.cloud.scheduler.v1', {
    locations: 'list',
    jobs: `${STANDARD} pause resume`,
  }),
  source(
    'pubsub',
    'pubsub.v1',
    'google.pubsub.v1',
    {
      topics: `${STANDARD} listSubscriptions ${IAM}`,
      subscriptions: `${STANDARD} modifyPushConfig ${IAM}`,
      schemas: `create delete get list commit ${IAM}`,
    },
    {
      amendments: {
        method: (method) => ({
          ...method,
          id: method.id.replace('topics.subscriptions.list', 'topics.listSubscriptions'),
          // Terraform's provider sends the mask in the query, although the body is declared to hold it.
          parameters:
            method.httpMethod === 'PATCH'
              ? { updateMask: { location: 'query', format: 'google-fieldmask' } }
              : method.parameters,
        }),
      },
      // It also repeats the name in the body.
      extras: { CommitSchemaRequest: { name: 'string' } },
    },
  ),
  source('eventarc', 'eventarc.v1', 'google.cloud.eventarc.v1', {
    locations: 'list',
    triggers: `${STANDARD} ${IAM}`,
    operations: 'get list delete',
  }),
];
