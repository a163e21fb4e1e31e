// Terraform cannot tell a condition whether it has just created a resource. So a Secret with `writeOnly` gets the time
// of the plan that creates it, in an annotation whose later changes are ignored. gates/secret-write.ts reads it.
import { withAnnotations, withoutAnnotations, Workaround } from './workaround';
import { Expression } from '../../values/value';

export const CREATION_ANNOTATION = 'cdktf-argocd/created';

export const creationTime: Workaround = {
  apply: (manifest) => withAnnotations(manifest, { [CREATION_ANNOTATION]: new Expression('plantimestamp()') }),
  undo: (manifest) => withoutAnnotations(manifest, /^cdktf-argocd\/created$/),
};
