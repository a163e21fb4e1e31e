// Rules about props and the stack, which core and the constructs decide and the manifest alone does not show.
import { Rule } from './finding';

export const CONSTRUCT_RULES = {
  unwritable: {
    id: 'unwritable-value',
    level: 'error',
    fatal: true,
    summary: 'A value has no JSON form: a cycle, `NaN`, a function, or too deep a nesting.',
  },
  invalidProp: {
    id: 'invalid-prop',
    level: 'error',
    fatal: true,
    summary: 'A prop or a method got a value that it cannot use, or two contradict each other.',
  },
  unknownProp: {
    id: 'unknown-prop',
    level: 'warning',
    summary: 'A construct got a prop that it does not have, which only a program without type checks can pass.',
  },
  genericName: {
    id: 'generic-name',
    level: 'warning',
    summary: 'The name comes from a generic construct id, such as `Resource` or `App`.',
  },
  duplicateAddress: {
    id: 'duplicate-address',
    level: 'error',
    fatal: true,
    summary: 'Two objects have one Terraform address, or one file.',
  },
  duplicateObject: {
    id: 'duplicate-object',
    level: 'error',
    summary: 'Two constructs manage the same object in one cluster.',
  },
  inTwoStacks: {
    id: 'object-in-two-stacks',
    level: 'warning',
    summary: 'Two stacks of one app manage the same object, with providers that are set to reach the same cluster.',
  },
  outdir: {
    id: 'unusable-outdir',
    level: 'error',
    fatal: true,
    summary: "Writing an `ArgoManifests` would overwrite someone else's file, or empty its folder.",
  },
  lateProject: {
    id: 'project-wave-too-late',
    level: 'warning',
    summary: "In an `ArgoManifests`, a project's own sync wave is not before that of its users.",
  },
  provider: { id: 'missing-provider', level: 'error', summary: 'The stack has no provider for the object.' },
  unsupported: {
    id: 'unsupported-prop',
    level: 'error',
    fatal: true,
    summary: 'The back end, or a file, cannot honour a prop.',
  },
  importBlindSpot: {
    id: 'import-blind-spot',
    level: 'warning',
    summary: 'With `importExisting`, the plan cannot see all that the live object has.',
  },
  importCrash: {
    id: 'import-may-crash',
    level: 'warning',
    summary:
      'With `importExisting`, the Kubernetes provider crashes on a live application set that has this one generator alone.',
  },
  overrideUnknown: {
    id: 'override-unknown-field',
    level: 'warning',
    summary: 'An override writes a field that the library does not know.',
  },
  valuesAsText: {
    id: 'values-filled-as-text',
    level: 'warning',
    summary: "A set's Helm values have placeholders and cannot be written in a form that is safe for any row.",
  },
  protectionIncomplete: {
    id: 'protection-incomplete',
    level: 'warning',
    summary: 'A set has `deletionProtection`, but does not update the applications that it has already.',
  },
  writeOnlyInState: {
    id: 'write-only-value-in-state',
    level: 'error',
    summary: 'With `writeOnly`, a secret comes from a resource or a data source, so the state holds it all the same.',
  },
  waitImpossible: {
    id: 'wait-impossible',
    level: 'error',
    fatal: true,
    summary: '`wait` has no way to tell this rollout from the last.',
  },
  waitManual: {
    id: 'wait-manual-sync',
    level: 'warning',
    summary: '`wait` is set, but nothing syncs the application.',
  },
} satisfies Record<string, Rule>;
