import { isAlibabaRequest, lazyAlibabaWire } from './alibaba/claim.js';
import { isKnative, knativeWire } from './google/knative.js';
import { googleWire } from './google/wire.js';
import type { HttpRequest, Wire } from './wire.js';

const WIRES: readonly { claims: (request: HttpRequest) => boolean; wire: Wire }[] = [
  { claims: isAlibabaRequest, wire: lazyAlibabaWire },
  { claims: isKnative, wire: knativeWire },
];

/** The wire that a request speaks. Google's takes whatever no other one claims. */
export function wireFor(request: HttpRequest): Wire {
  return WIRES.find(({ claims }) => claims(request))?.wire ?? googleWire;
}
