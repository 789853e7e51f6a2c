import type { RecordedRequest } from '../../contract/history.js';
import { TUNNEL_ACTION } from '../../contract/protocol.js';

/** Where `terraform init` and `tofu init` look for providers and modules. */
const REGISTRY = /^(registry\.(terraform\.io|opentofu\.org)|releases\.hashicorp\.com):/;

/** What the user should know once the command has ended. */
export function summarize(requests: readonly RecordedRequest[], failed: boolean): string[] {
  const refusedInit = requests.some(
    ({ action, resource }) => action === TUNNEL_ACTION && REGISTRY.test(resource),
  );
  return failed && refusedInit
    ? [
        'downloads are refused under "dryfleet exec". Run "terraform init" first, outside it, or pass --allow-host.',
      ]
    : [];
}
