// From an ApplicationSet to its Applications.
import { fillForRows, SetContext } from './fill';
import { renderRows } from './rows';
import { API_VERSION, RESOURCES_FINALIZER } from '../../../argocd/application';
import { templatesOf } from '../../../argocd/application-set/generators';
import { withoutNulls } from '../../../argocd/application-set/parameters';
import { applyTemplatePatch } from '../../../argocd/application-set/patch';
import { withValue } from '../../../values/pointer';
import { isTree, mapChildren, Tree, Value } from '../../../values/value';
import { checkKnown, checkTypes } from '../../input/spec';
import { documentsIn, listAt, textAt, treeAt } from '../data';
import { Context } from '../session';

/** `clusters` are the cluster Secrets that the input declares. */
export async function expandSet(manifest: Tree, context: Context, clusters: Tree[]): Promise<Tree[]> {
  const spec = treeAt(manifest, 'spec');
  const { generators, goTemplate, templatePatch, template: main } = spec;
  // Any other unknown value goes into the applications, which are then named one by one.
  const name = isTree(main) ? { metadata: { name: treeAt(main, 'metadata').name } } : main;
  checkKnown({
    spec: isTree(manifest.spec) ? { generators, goTemplate, templatePatch, template: name } : manifest.spec,
  });
  checkTypes(manifest);

  const set: SetContext = { ...context, spec, namespace: textAt(manifest, 'metadata', 'namespace'), clusters };
  const applications: Tree[] = [];
  for (const { template, entries } of templatesOf(spec)) {
    for (const entry of entries) {
      const filled = await fillForRows(
        { template: withoutNulls(template ?? {}), patch: templatePatch ?? '' },
        await renderRows(entry, set),
        set,
      );
      applications.push(...filled.map((one) => toApplication(manifest, treeAt(one, 'template'), textAt(one, 'patch'))));
    }
  }
  const names = new Set<string>();
  const repeated = applications
    .map((application) => textAt(application, 'metadata', 'name'))
    .find((one) => names.size === names.add(one).size);
  if (repeated !== undefined) throw new Error(`it gives two applications named ${JSON.stringify(repeated)}`);
  return applications;
}

function toApplication(set: Tree, { metadata, spec = {} }: Tree, patch: string): Tree {
  const isPreserved = treeAt(set, 'spec', 'syncPolicy').preserveResourcesOnDeletion === true;
  const finalizers =
    listAt(metadata, 'finalizers').length || isPreserved ? listAt(metadata, 'finalizers') : [RESOURCES_FINALIZER];
  const application = {
    apiVersion: API_VERSION,
    kind: 'Application',
    metadata: { ...treeAt(metadata), finalizers },
    spec,
  };

  const patched = applyTemplatePatch(application, treeAt(documentsIn(patch, 'templatePatch')[0]));
  return withValue(
    mapChildren(patched, withoutBlankFields) as Tree,
    ['metadata', 'namespace'],
    treeAt(set, 'metadata').namespace,
  );
}

/** A row often leaves a field empty, which Argo CD then does not write. What is in a free-form map stays. */
function withoutBlankFields(value: Value, key: string | number): Value {
  if (/^(valuesObject|labels|annotations|common[A-Z]\w+)$/.test(String(key))) return value;
  const kept = isTree(value) ? Object.fromEntries(Object.entries(value).filter(([, child]) => child !== '')) : value;
  return mapChildren(kept, withoutBlankFields);
}
