// The changes that Argo CD makes with `kustomize edit`. They are made here because kubectl has no such command.
import * as fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { FetchedSource } from './source';
import { ApplicationSourceKustomize, KustomizeReplica } from '../../../argocd/types.generated';
import { mapChildren, Tree, Value } from '../../../values/value';
import { listAt, textAt, treeAt } from '../data';

/** A kustomization with the edits in a source's `kustomize` block. */
export function editKustomization(original: Tree, { source, checkout, folder, substitute }: FetchedSource): Tree {
  const edits = source.kustomize ?? {};
  const result = { ...original };
  const setIfNotEmpty = (field: string, value: Value[] | Tree): void => {
    if (Object.keys(value).length) result[field] = value;
  };
  const substituted = (pairs: Record<string, string> = {}): Tree =>
    Object.fromEntries(Object.entries(pairs).map(([key, value]) => [key, substitute(value)]));

  for (const field of ['namePrefix', 'nameSuffix', 'namespace'] as const) {
    if (edits[field]) result[field] = edits[field];
  }
  setIfNotEmpty('images', (edits.images ?? []).map(substitute).reduce(setImage, listAt(original, 'images')));
  setIfNotEmpty('replicas', (edits.replicas ?? []).reduce(setReplicas, listAt(original, 'replicas')));
  setIfNotEmpty('patches', [...listAt(original, 'patches'), ...(edits.patches ?? [])]);

  const annotations = edits.commonAnnotationsEnvsubst
    ? substituted(edits.commonAnnotations)
    : (edits.commonAnnotations ?? {});
  setIfNotEmpty(
    'commonAnnotations',
    addPairs(treeAt(original, 'commonAnnotations'), annotations, edits, 'forceCommonAnnotations'),
  );

  const labels = substituted(edits.commonLabels);
  if (Object.keys(labels).length) {
    if (edits.labelWithoutSelector) {
      setIfNotEmpty('labels', addLabels(listAt(original, 'labels'), labels, edits));
    } else if (edits.labelIncludeTemplates) {
      throw new Error('kustomize.labelIncludeTemplates works only with labelWithoutSelector');
    } else {
      setIfNotEmpty('commonLabels', addPairs(treeAt(original, 'commonLabels'), labels, edits, 'forceCommonLabels'));
    }
  }

  const components = (edits.components ?? []).filter(
    (name) => !edits.ignoreMissingComponents || fs.existsSync(checkout.resolve(folder, name)),
  );
  setIfNotEmpty('components', [...new Set([...listAt(original, 'components'), ...components])]);
  return result;
}

/** `edit` is `[name=]newName[:tag][@digest]`, where `*` keeps a part of the kustomization's own entry. */
function setImage(images: Value[], edit: string): Value[] {
  const [name, replacement] = edit.split('=');
  const [, newName, newTag, digest] = /^((?:[^/@]*\/)?[^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(replacement ?? name)!;
  if (replacement === undefined && !newTag && !digest) {
    throw new Error(`the image ${JSON.stringify(edit)} has no tag, digest or new name`);
  }
  const parts = replacement === undefined ? { name: newName, newTag, digest } : { name, newName, newTag, digest };
  const own = images.find((image) => textAt(image, 'name') === parts.name);
  const entries = Object.entries(parts)
    .map(([key, part]) => [key, part === '*' ? textAt(own, key) : part])
    .filter(([, part]) => part);
  return withEntry(images, Object.fromEntries(entries));
}

function setReplicas(replicas: Value[], edit: KustomizeReplica): Value[] {
  const count = Number(edit.count);
  if (!Number.isInteger(count)) {
    throw new Error(`the replica count of ${JSON.stringify(edit.name)} is no whole number`);
  }
  return withEntry(replicas, { name: edit.name, count });
}

/** Kustomize keeps these lists sorted by name, and applies them in that order. */
function withEntry(entries: Value[], entry: Tree): Value[] {
  return [...entries.filter((other) => textAt(other, 'name') !== entry.name), entry].sort((a, b) =>
    textAt(a, 'name') < textAt(b, 'name') ? -1 : 1,
  );
}

function addLabels(entries: Value[], labels: Tree, edits: ApplicationSourceKustomize): Value[] {
  const includeTemplates = Boolean(edits.labelIncludeTemplates);
  const flagsOf = (entry: Value): boolean[] => [
    Boolean(treeAt(entry).includeSelectors),
    Boolean(treeAt(entry).includeTemplates),
  ];
  const sameFlags = entries.find((entry) => isDeepStrictEqual(flagsOf(entry), [false, includeTemplates]));
  const entry = {
    ...treeAt(sameFlags),
    includeTemplates,
    pairs: addPairs(treeAt(sameFlags, 'pairs'), labels, edits, 'forceCommonLabels'),
  };
  return sameFlags ? entries.map((other) => (other === sameFlags ? entry : other)) : [...entries, entry];
}

function addPairs(
  own: Tree,
  added: Tree,
  edits: ApplicationSourceKustomize,
  force: 'forceCommonLabels' | 'forceCommonAnnotations',
): Tree {
  const clash = Object.keys(added).find((key) => Object.hasOwn(own, key));
  if (clash && !edits[force]) {
    throw new Error(`${JSON.stringify(clash)} is in the kustomization already; set kustomize.${force} to replace it`);
  }
  return { ...own, ...(mapChildren(added, (value) => String(value).replace(/^"(.*)"$/s, '$1')) as Tree) };
}
