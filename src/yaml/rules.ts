// The rules about reading YAML, which apply before there is a manifest.
import { Rule } from '../findings/finding';

// A rule that leaves a document without a construct is fatal: to go on without it would destroy the object.
export const INCLUDE_RULES = {
  unreadable: {
    id: 'unreadable-file',
    level: 'error',
    fatal: true,
    summary: 'A file or folder is missing, cannot be read, or is not UTF-8 or UTF-16 text.',
  },
  limit: {
    id: 'input-limit',
    level: 'error',
    fatal: true,
    summary: 'The input is past a limit of size, nesting or aliases.',
  },
  syntax: { id: 'yaml-syntax', level: 'error', fatal: true, summary: 'The text is not valid YAML or JSON.' },
  template: {
    id: 'unrendered-template',
    level: 'error',
    fatal: true,
    summary: 'A file is a template for Helm or another tool.',
  },
  kustomization: {
    id: 'unbuilt-kustomization',
    level: 'error',
    summary: 'A kustomization is among the files, and would not be applied to them.',
  },
  fragment: {
    id: 'patch-fragment',
    level: 'error',
    fatal: true,
    summary: 'A document is a patch, and not a whole object.',
  },
  header: {
    id: 'unidentified-document',
    level: 'error',
    fatal: true,
    summary: 'A document has no usable `apiVersion`, `kind` or name.',
  },
  duplicate: {
    id: 'duplicate-document',
    level: 'error',
    fatal: true,
    summary: 'Two documents have one kind and name.',
  },
  empty: { id: 'no-documents', level: 'error', summary: 'The input holds no Kubernetes object.' },
  emptyFile: {
    id: 'empty-file',
    level: 'warning',
    summary: 'A file among others is empty, so the objects that it held are deleted.',
  },
  unquoted: {
    id: 'unquoted-text',
    level: 'error',
    fatal: true,
    summary: 'YAML reads a number or a boolean where text is wanted, as in `targetRevision: 1.10`.',
  },
  inexact: {
    id: 'inexact-number',
    level: 'error',
    fatal: true,
    summary: 'A number would not arrive as written: an integer past 2^53, `.inf` or `.nan`.',
  },
  placeholder: {
    id: 'unfilled-placeholder',
    level: 'error',
    summary: "An application's project, cluster, repository, chart or revision holds a placeholder such as `${VAR}`.",
  },
  maybePlaceholder: {
    id: 'possible-placeholder',
    level: 'warning',
    summary: 'Another field that Argo CD never fills in seems to hold a placeholder.',
  },
  repeatedKey: {
    id: 'repeated-key',
    level: 'warning',
    summary: 'A map has one key twice, so the first value is lost.',
  },
  surprise: {
    id: 'surprising-yaml',
    level: 'warning',
    summary: 'YAML changes a key or a free-form value, as in `on:` or `tag: 1.10`, or drops a tag.',
  },
  skipped: { id: 'skipped-document', level: 'warning', summary: 'A document is of another kind, and is not deployed.' },
  dropped: {
    id: 'dropped-field',
    level: 'warning',
    summary: 'A file that is no export sets what Argo CD writes and removes by itself.',
  },
  owned: {
    id: 'owned-object',
    level: 'warning',
    summary: 'An exported object is managed by an ApplicationSet, a parent application or another controller.',
  },
} satisfies Record<string, Rule>;
