// `kubernetes_manifest` copies each role's `jwtTokens` from the state by the role's position, which can give a token to
// another role or bring back a revoked one. It sends the configured value instead if that has changed, and a change of
// type counts. So each role gets an empty list whose type changes with the project. Argo CD keeps the valid tokens in
// the project's status.
import { isSameData, Workaround } from './workaround';
import { evaluate, hash } from '../../values/operations';
import { withValue } from '../../values/pointer';
import { isKnown, isTree, Manifest, Tree, valueAt } from '../../values/value';
import { expression } from '../expression';

export const emptyRoleTokens: Workaround = {
  apply: (manifest) => {
    const version = isKnown(manifest) ? evaluate(hash(manifest)) : undefined;
    return mapRoles(manifest, (role) => ({
      jwtTokens: expression`slice(tolist([{(${version ?? role.name}) = ""}]), 0, 0)`,
      ...role,
    }));
  },

  undo: (manifest) =>
    mapRoles(manifest, (role) => (isSameData(role.jwtTokens, []) ? withValue(role, ['jwtTokens'], undefined) : role)),
};

function mapRoles(manifest: Manifest, change: (role: Tree) => Tree): Manifest {
  const roles = valueAt(manifest.spec, ['roles']);
  if (!Array.isArray(roles)) return manifest;
  return withValue(
    manifest,
    ['spec', 'roles'],
    roles.map((role) => (isTree(role) ? change(role) : role)),
  );
}
