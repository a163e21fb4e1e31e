import { Rule } from '../../findings/finding';

export const SECRET_RULES = {
  literal: {
    id: 'literal-secret',
    level: 'warning',
    summary: 'A password, token or key is written in the code, so it lands in `cdk.tf.json`.',
  },
  unseen: {
    id: 'secret-not-read',
    level: 'warning',
    summary: "A Secret is outside its `ArgoCd`'s namespace or has no known type, so Argo CD does not read it.",
  },
  missing: {
    id: 'secret-missing-key',
    level: 'warning',
    summary: 'A Secret lacks its URL or half of a login, so Argo CD does not use it.',
  },
  invalid: {
    id: 'secret-invalid-value',
    level: 'error',
    summary: "Argo CD cannot use a value of a Secret or of a cluster's config.",
  },
  unknown: {
    id: 'secret-unknown-key',
    level: 'warning',
    summary: "Argo CD does not know a key of a Secret or of a cluster's config.",
  },
  ignored: {
    id: 'secret-ignored-key',
    level: 'warning',
    summary: 'A key has no effect, such as an SSH key for an HTTPS URL.',
  },
  glob: {
    id: 'credentials-url-glob',
    level: 'warning',
    summary: 'The URL of a credential template has a `*`, although it is a plain prefix.',
  },
  ambiguous: {
    id: 'secret-ambiguous',
    level: 'warning',
    summary: 'Two Secrets are for the same repository, prefix, cluster or cluster name.',
  },
} satisfies Record<string, Rule>;
