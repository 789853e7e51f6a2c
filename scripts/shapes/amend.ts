import { allMethods, type Discovery, type DiscoveryMethod } from './discovery.js';

/** Corrections to a discovery document, made before its table is. */
export interface Amendments {
  /** The fields to leave out, as `Schema.field`, with all that only they reach. */
  readonly omit?: RegExp;
  /** Rewrites each method, for one whose name or path would be ambiguous. */
  readonly method?: (method: DiscoveryMethod) => DiscoveryMethod;
  /** Methods that clients call at this version's address, although another version defines them. */
  readonly moreMethods?: readonly DiscoveryMethod[];
}

export function amended(discovery: Discovery, amendments: Amendments = {}): Discovery {
  const { omit, method: rewrite, moreMethods = [] } = amendments;
  const methods = [...allMethods(discovery).map((method) => rewrite?.(method) ?? method), ...moreMethods];
  const schemas = Object.entries(discovery.schemas).map(([name, schema]) => {
    const kept = Object.entries(schema.properties ?? {}).filter(([field]) => !omit?.test(`${name}.${field}`));
    return [name, { ...schema, properties: Object.fromEntries(kept) }] as const;
  });
  return {
    revision: discovery.revision,
    methods: Object.fromEntries(methods.map((method) => [method.id, method])),
    schemas: Object.fromEntries(schemas),
  };
}
