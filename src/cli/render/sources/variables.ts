// Argo CD's build variables.
import { ApplicationSource } from '../../../argocd/types.generated';
import { NotRendered } from '../errors';

/** As Go's os.Expand reads them: `${name}`, `$name`, or `$` and one special character. */
const REFERENCE = /\$(?:\{([^}]*)\}|([*#$@!?\d-]|\w+)|\{)/g;

/** A function that fills in the variables. One that Argo CD does not have becomes empty, and `$$` becomes `$`. */
export function substitution(
  { instance, namespace, project }: { instance: string; namespace: string; project: string },
  source: ApplicationSource,
  revision: string | undefined,
): (text: string) => string {
  const variables = new Map(
    Object.entries({
      $: '$',
      ARGOCD_APP_NAME: instance,
      ARGOCD_APP_NAMESPACE: namespace,
      ARGOCD_APP_PROJECT_NAME: project || 'default',
      ARGOCD_APP_REVISION: revision,
      ARGOCD_APP_REVISION_SHORT: revision?.slice(0, 7),
      ARGOCD_APP_REVISION_SHORT_8: revision?.slice(0, 8),
      ARGOCD_APP_SOURCE_REPO_URL: source.repoURL,
      ARGOCD_APP_SOURCE_PATH: source.path ?? '',
      ARGOCD_APP_SOURCE_TARGET_REVISION: source.targetRevision ?? '',
    }),
  );
  return (text) =>
    text.replace(REFERENCE, (_, braced, bare) => {
      const name = braced ?? bare;
      if (variables.has(name) && variables.get(name) === undefined) {
        throw new NotRendered(`$${name} has no value in a folder that is no Git clone`);
      }
      return variables.get(name) ?? '';
    });
}
