// `kubectl_manifest` saves an update to state even if the API server rejects it. It plans the update again only if a
// key that it wrote is missing from the live object, so a hash of the manifest goes into the key of an annotation.
import { withAnnotations, withoutAnnotations, Workaround } from './workaround';
import { evaluate, hash, text } from '../../values/operations';
import { Call } from '../../values/value';

export const retryHash: Workaround = {
  apply: (manifest) => {
    const key = evaluate(text('cdktf-argocd/hash-', evaluate(hash(manifest))));
    return withAnnotations(manifest, evaluate(new Call('object', [key, 'applied'])));
  },

  undo: (manifest) => withoutAnnotations(manifest, /^cdktf-argocd\/hash-/),
};
