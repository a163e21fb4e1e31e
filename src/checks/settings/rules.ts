import { Rule, Suite } from '../rule';

export const SETTINGS_RULES = {
  unreadablePolicy: {
    id: 'invalid-rbac-policy',
    level: 'error',
    summary: 'Argo CD cannot load a line of the global policy, which stops `argocd-server`.',
  },
  doubtfulPolicy: {
    id: 'doubtful-rbac-policy',
    level: 'warning',
    summary: 'A line of the global policy has an unknown resource, action or effect, or can match nothing.',
  },
  ungrantedRole: {
    id: 'role-not-granted',
    level: 'warning',
    summary: 'No group, no other role and no `defaultRole` has a global role.',
  },
  unknownRole: {
    id: 'unknown-rbac-role',
    level: 'warning',
    summary: 'A role is granted, but does not exist or has no policy.',
  },
  unknownProject: {
    id: 'unknown-rbac-project',
    level: 'warning',
    summary: 'The global policy names a project, and the app declares only other ones.',
  },
  unsent: {
    id: 'notification-not-sent',
    level: 'warning',
    summary: 'A subscription or a trigger names a service, a trigger or a template that the settings lack.',
  },
  doubtfulService: {
    id: 'doubtful-notification-service',
    level: 'warning',
    summary: 'Argo CD does not know the type of a service, and then sends no notification at all.',
  },
  namespace: {
    id: 'namespace-not-watched',
    level: 'warning',
    summary: "An application is in neither Argo CD's namespace nor one of `applicationNamespaces`.",
  },
  certificate: {
    id: 'invalid-certificate',
    level: 'warning',
    summary: 'The text for a certificate is not one in PEM.',
  },
  hostKey: {
    id: 'invalid-host-key',
    level: 'warning',
    summary: 'A line of `knownHosts` is not a host and its key.',
  },
  gpgKey: {
    id: 'invalid-gpg-public-key',
    level: 'warning',
    summary: 'The text for a GPG key is not one public key, or has another id.',
  },
  secretInConfigMap: {
    id: 'secret-in-config-map',
    level: 'error',
    summary: 'A password or a private key stands where it cannot be moved to a Secret, so a ConfigMap would hold it.',
  },
  sensitiveInConfigMap: {
    id: 'sensitive-in-config-map',
    level: 'warning',
    summary: 'A sensitive variable is given for a setting that is no secret, so a ConfigMap holds it.',
  },
  ineffective: {
    id: 'ineffective-setting',
    level: 'warning',
    summary: 'A setting cannot work as it is written, such as single sign-on without `url`.',
  },
} satisfies Record<string, Rule>;

/** The two rules about other objects are checked with the rest of their subject. */
export const SETTINGS: Suite = { title: "Argo CD's own settings", rules: Object.values(SETTINGS_RULES), checks: [] };
