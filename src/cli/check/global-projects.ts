// Argo CD adds the lists of a global project to those of each project that its selector in `argocd-cm` matches.
import { exactRow } from '../../argocd/application-set/row';
import { select } from '../../argocd/application-set/selector';
import { isTree, itemsOf, Manifest, Tree, valueAt } from '../../values/value';
import { parseYaml } from '../../yaml/values';
import { textAt, treeAt } from '../render/data';

const INHERITED = [
  'clusterResourceWhitelist',
  'clusterResourceBlacklist',
  'namespaceResourceWhitelist',
  'namespaceResourceBlacklist',
  'sourceRepos',
  'destinations',
];

/** `settings` is the data of `argocd-cm`. Of two projects with one name, the first is the global one. */
export function withGlobalProjects(manifests: Manifest[], settings: Tree | undefined): Manifest[] {
  const projects = manifests.filter(({ kind }) => kind === 'AppProject');
  const globals = itemsOf(parseYaml(textAt(settings, 'globalProjects')).documents[0]).flatMap((item) => {
    const project = projects.find(({ metadata }) => metadata.name === textAt(item, 'projectName'));
    return project ? [{ project, selector: treeAt(item, 'labelSelector') }] : [];
  });
  return manifests.map((manifest) => {
    if (manifest.kind !== 'AppProject') return manifest;
    const labels = exactRow(treeAt(manifest, 'metadata', 'labels'));
    return globals
      .filter(({ project }) => project.metadata.name !== manifest.metadata.name)
      .filter(({ selector }) => select([labels], selector, () => {}).length > 0)
      .reduce((merged, { project }) => inherit(merged, project), manifest);
  });
}

function inherit(project: Manifest, global: Manifest): Manifest {
  const own = project.spec ?? {};
  if (!isTree(own)) return project;
  const spec = { ...own };
  for (const list of INHERITED) {
    // A list that is not known stands as one entry that is not known.
    const entries = [own[list] ?? [], valueAt(global.spec, [list]) ?? []].flat();
    if (entries.length > 0) spec[list] = entries;
  }
  return { ...project, spec };
}
