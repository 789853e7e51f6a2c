import type { ClientOptions } from '../../contract/client-options.js';
import { googlePlace } from './google.js';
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
