import { SUPPORTING_IDS } from '../../services/supporting/apis.js';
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

/** gcloud adds the version to an endpoint, except for these two, whose paths begin differently. */
const GCLOUD_PATHS: Variables = { sql: '/', storage: '/storage/v1/' };

/** The endpoints for gcloud, and those that only some versions of the provider have an argument for. */
export function supportingVariables(url: string): Variables {
  const gcloud = SUPPORTING_IDS.map(
    (api) =>
      [
        `CLOUDSDK_API_ENDPOINT_OVERRIDES_${api.toUpperCase()}`,
        url + (GCLOUD_PATHS[api] ?? `/${api}/`),
      ] as const,
  );
  return {
    ...Object.fromEntries(gcloud),
    GOOGLE_SECRET_MANAGER_REGIONAL_CUSTOM_ENDPOINT: `${url}/secretmanager/v1/`,
  };
}
