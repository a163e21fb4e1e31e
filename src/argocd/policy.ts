// The policies of a project's roles, spaced as Argo CD spaces them.
import { Call, isTree, Manifest, mapChildren, Value } from '../values/value';

/**
 * An AppProject with one space after each comma of its policies, and none before. Argo CD rewrites them so on each edit
 * through its UI or CLI, and any other spacing would then show in the next plan. Other kinds are returned as they are.
 */
export function withSpacedPolicies(manifest: Manifest): Manifest {
  const { kind, spec } = manifest;
  if (kind !== 'AppProject' || !isTree(spec) || !Array.isArray(spec.roles)) return manifest;
  const roles = spec.roles.map((role) =>
    isTree(role) && role.policies ? { ...role, policies: mapChildren(role.policies, spacePolicy) } : role,
  );
  return { ...manifest, spec: { ...spec, roles } };
}

function spacePolicy(policy: Value): Value {
  if (typeof policy === 'string') return spacePiece(policy, true, true);
  if (!(policy instanceof Call && policy.operation === 'text')) return policy;
  const { args } = policy;
  const pieces = args.map((piece, index) =>
    typeof piece === 'string' ? spacePiece(piece, index === 0, index === args.length - 1) : piece,
  );
  return pieces.every((piece, index) => piece === args[index]) ? policy : new Call('text', pieces);
}

/** Spaces a policy, or a piece of one between tokens. Argo CD leaves the first field as it is. */
function spacePiece(piece: string, isFirst: boolean, isLast: boolean): string {
  const fields = piece.split(',');
  return fields
    .map((field, index) => {
      if (index === 0 && isFirst) return field;
      const trimmed = index > 0 ? field.replace(/^ +/, '') : field;
      return index < fields.length - 1 || isLast ? trimmed.replace(/(?<! ) +$/, '') : trimmed;
    })
    .join(', ');
}
