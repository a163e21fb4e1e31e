import { NotificationOptions } from './notifications';
import { RbacOptions } from './rbac';
import { HealthCheck, ResourceExclusion } from './resources';
import { Sso } from './sso';

/** The props of `ArgoSettings`. */
export interface ArgoSettingsProps {
  /**
   * The address at which users reach Argo CD, such as `https://argocd.example.com`. Single sign-on returns to it, and
   * notifications link to it.
   * @default - the chart's `global.domain`, and notifications have no link
   */
  readonly url?: string;

  /**
   * How users sign in: `Sso.oidc` or `Sso.dex`.
   * @default - only local accounts, such as `admin`
   */
  readonly sso?: Sso;

  /**
   * Who may do what, across all projects.
   * @default - only `admin` and the roles of projects may do anything
   */
  readonly rbac?: RbacOptions;

  /**
   * Where notifications go, and when.
   * @default - no service, trigger or template, so a subscription sends nothing
   */
  readonly notifications?: NotificationOptions;

  /**
   * Scripts that give the health of your own kinds of resources.
   * @default - only Argo CD's own checks
   */
  readonly healthChecks?: HealthCheck[];

  /**
   * Resources that Argo CD neither watches nor syncs, beside those that the chart excludes.
   * @default - only those of the chart, such as `Endpoints` and `Lease`
   */
  readonly resourceExclusions?: ResourceExclusion[];

  /**
   * Whether the chart's own exclusions stay. With false, `resourceExclusions` is the whole list.
   * @default true
   */
  readonly keepDefaultExclusions?: boolean;

  /**
   * The host keys of SSH servers, as `ssh-keyscan` prints them. An item may have several lines.
   * @default - only the public Git hosts that the chart knows, which always stay
   */
  readonly knownHosts?: string[];

  /**
   * The certificates to trust for repositories, in PEM, by host name without a port.
   * @default - only the system's certificate authorities
   */
  readonly tlsCertificates?: Record<string, string>;

  /**
   * The public keys that may sign commits, as `gpg --armor --export` prints them, by their id of 16 digits.
   * @default - none
   */
  readonly gpgKeys?: Record<string, string>;

  /**
   * The options of every `kustomize build`, such as `--enable-helm`.
   * @default - none
   */
  readonly kustomizeBuildOptions?: string;

  /**
   * The other namespaces in which Argo CD looks for applications: names, globs such as `team-*`, or `/expressions/`.
   * @default - only its own namespace
   */
  readonly applicationNamespaces?: string[];

  /**
   * Further values of the chart, such as `{ configs: { cm: { 'admin.enabled': false } } }`. They are merged deeply, and
   * the checks see them. A value that another prop sets too is an error.
   * @default - none
   */
  readonly extra?: Record<string, any>;

  /**
   * The ids of rules not to check for these settings.
   * @default - all rules are checked
   */
  readonly skipChecks?: string[];
}
