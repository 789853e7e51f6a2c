import type { ClientOptions } from '../../contract/client-options.js';
import { alibabaRegion, FAKE_SECRET } from './alibaba.js';
import { googlePlace } from './google.js';
import { googleGrpcOptions } from './grpc.js';
import type { Target } from './target.js';

const SDKS: { [Kind in keyof ClientOptions]: (target: Target) => ClientOptions[Kind] } = {
  'google-rest'({ url, credential }) {
    const { hostname, port } = new URL(url);
    return {
      apiEndpoint: hostname,
      port: Number(port || 80),
      protocol: 'http',
      fallback: true,
      apiKey: credential,
      projectId: googlePlace(process.env).project,
    };
  },
  'google-grpc': googleGrpcOptions,
  'alibaba-openapi': ({ url, credential }) => ({
    endpoint: new URL(url).host,
    protocol: 'http',
    regionId: alibabaRegion(process.env),
    accessKeyId: credential,
    accessKeySecret: FAKE_SECRET,
  }),
  'alibaba-pop': ({ url, credential }) => ({
    endpoint: url,
    accessKeyId: credential,
    accessKeySecret: FAKE_SECRET,
  }),
};

export function clientOptionsFor<Kind extends keyof ClientOptions>(
  kind: Kind,
  target: Target,
): ClientOptions[Kind] {
  if (!Object.hasOwn(SDKS, kind)) {
    throw new RangeError(
      `There are no client options "${kind}". Use one of: ${Object.keys(SDKS).join(', ')}.`,
    );
  }
  return SDKS[kind](target);
}
