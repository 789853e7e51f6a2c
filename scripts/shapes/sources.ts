import { COMPUTE } from './compute.js';
import type { Amendments } from './amend.js';
import { SUPPORTING } from './supporting.js';

/** Where the shapes of one API come from. */
export interface Source {
  /** Below `src/services`. */
  readonly folder: string;
  readonly document: string;
  readonly package: string;
  /** What goes before the paths of the discovery document. */
  readonly prefix: string;
  /** A Node client's `protos.json`, for enum numbers, oneofs and presence. */
  readonly protos?: string;
  /** What is taken off the names of schemas. */
  readonly schemaPrefix?: RegExp;
  /** New names for schemas. */
  readonly schemaNames?: Readonly<Record<string, string>>;
  readonly amendments?: Amendments;
  /** The methods to keep, by their full id. Default: all. */
  readonly methods?: RegExp;
  /** The methods that get a route but no types, because they are not emulated. */
  readonly untyped?: RegExp;
  /** What is taken off a method's name so that its twins in other scopes become more routes of one method. */
  readonly twinPrefix?: RegExp;
  /** Output fields that are never set, and whose types would only make the table larger. */
  readonly omitted?: RegExp;
  /** Set for an API defined in proto2, where every field tells a zero value from no value. */
  readonly presence?: true;
  /** Fields that real clients send and no published definition has yet, and corrections, by message. */
  readonly extras?: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

export const SOURCES: readonly Source[] = [
  {
    folder: 'cloud-run',
    document: 'run.v2.json',
    package: 'google.cloud.run.v2',
    prefix: '/',
    protos: 'node_modules/@google-cloud/run/build/protos/protos.json',
    schemaPrefix: /^Google(CloudRunV2|IamV1|Longrunning|Protobuf|Rpc|Type)/,
    untyped: /\.(instances|builds|sourceUploads)\.|\.(export|upload)/,
    // Sent by the Terraform provider 7.33.
    extras: { Probe: { successThreshold: 'int32' }, HTTPHeader: { port: 'int32' } },
  },
  {
    folder: 'cloud-run/knative',
    document: 'run.v1.json',
    package: 'google.cloud.run.v1',
    prefix: '/',
    schemaPrefix: /^Google(CloudRunV1|Longrunning)/,
    untyped: /\.(instances|domainmappings|authorizeddomains)\./,
    // Zero and false differ from no value in these.
    extras: {
      TaskSpec: { maxRetries: 'int32 optional' },
      TrafficTarget: { latestRevision: 'bool optional' },
      InstanceSplit: { latestRevision: 'bool optional' },
    },
  },
  COMPUTE,
  ...SUPPORTING,
];
