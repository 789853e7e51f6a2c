import type { Variables } from './target.js';

/** By the name that every version of Terraform's provider has for each API. */
export const SUPPORTING_ENDPOINTS: Variables = {
  artifact_registry: '/artifactregistry/v1/',
  cloud_billing: '/cloudbilling/v1/',
  cloud_scheduler: '/cloudscheduler/v1/',
  eventarc: '/eventarc/v1/',
  filestore: '/file/v1/',
  iam: '/iam/v1/',
  iam_beta: '/iam/v1/',
  kms: '/cloudkms/v1/',
  network_services: '/networkservices/v1/',
  pubsub: '/pubsub/v1/',
  resource_manager: '/cloudresourcemanager/v1/',
  secret_manager: '/secretmanager/v1/',
  service_networking: '/servicenetworking/v1/',
  service_usage: '/serviceusage/v1/',
  sql: '/sql/v1beta4/',
  storage: '/storage/v1/',
  vpc_access: '/vpcaccess/v1/',
};
