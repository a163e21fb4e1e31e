// The rules that need an application's resources, a folder of files or a cluster. Synth has none of these, so only the
// program reports them, in cli/check.
import { Rule, Suite } from './rule';

export const RENDERED_RULES = {
  deadValue: {
    id: 'value-has-no-effect',
    level: 'warning',
    summary: 'The chart does not know a Helm value, and renders the same without it.',
  },
  notPermitted: {
    id: 'resource-not-permitted',
    level: 'error',
    summary:
      "The project refuses a resource's kind or namespace. It is a warning where a global project may still allow it.",
  },
  twoOwners: {
    id: 'resource-has-two-owners',
    level: 'warning',
    summary: 'Two applications deploy one resource, or an application deploys an object that a stack manages too.',
  },
  twoFiles: {
    id: 'object-in-two-files',
    level: 'warning',
    summary: 'Two files of one folder have an object of the same kind, namespace and name.',
  },
  noProject: {
    id: 'project-not-found',
    level: 'warning',
    summary: "With `--live`: neither the input nor the cluster has an application's project.",
  },
  refused: {
    id: 'resource-refused',
    level: 'error',
    summary: 'In a dry run, the API server refuses a resource.',
  },
} satisfies Record<string, Rule>;

export const RENDERED: Suite = { title: 'Beyond synth', rules: Object.values(RENDERED_RULES), checks: [] };
