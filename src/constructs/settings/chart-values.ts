// From the props of `ArgoSettings` to the values of the argo-cd chart.
import { notificationValues } from './notification-values';
import { ArgoSettingsProps } from './props';
import { rbacKeys } from './rbac';
import { exclusionKeys, healthKeys } from './resources';
import { SeparatedSecrets } from './secrets';
import { SsoChoice, ssoKeys } from './sso';
import { Finding } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { withTokens } from '../../terraform/tokens';
import { capture } from '../../values/capture';
import { join } from '../../values/operations';
import { isTree, Path, put, Tree, Value, valueAt } from '../../values/value';

type PlainProps = Omit<ArgoSettingsProps, 'sso' | 'rbac' | 'extra'> & { readonly sso?: SsoChoice };

/** The values, and a finding for each that `extra` would replace. The props must have their types. */
export function chartValues(secrets: SeparatedSecrets): { values: Tree; findings: Finding[] } {
  const { rbac = {}, extra = {}, ...others } = secrets.props;
  const props: PlainProps = withTokens(others);
  const { url, notifications, knownHosts, applicationNamespaces } = props;
  const ours = capture({
    configs: {
      cm: {
        url,
        'kustomize.buildOptions': props.kustomizeBuildOptions,
        ...ssoKeys(props.sso ?? {}),
        ...healthKeys(props.healthChecks ?? []),
        ...exclusionKeys(props.resourceExclusions ?? [], props.keepDefaultExclusions ?? true),
      },
      params: { 'application.namespaces': join(applicationNamespaces, ',') },
      rbac: rbacKeys(rbac as Tree),
      ssh: { extraHosts: join(knownHosts, '\n') },
      tls: { certificates: props.tlsCertificates },
      gpg: { keys: props.gpgKeys },
      secret: { extra: secrets.sso },
    },
    notifications: notifications && {
      ...notificationValues(notifications, url, valueAt(extra, ['notifications'])),
      secret: { items: secrets.notifications },
    },
  });
  const findings: Finding[] = [];
  const values = merged(withoutEmptyMaps(ours), extra, ['extra'], findings) as Tree;
  return { values, findings };
}

function withoutEmptyMaps(value: Value): Value | undefined {
  if (!isTree(value)) return value;
  const kept = Object.entries(value)
    .map(([key, child]) => [key, withoutEmptyMaps(child)])
    .filter(([, child]) => child !== undefined);
  return kept.length ? Object.fromEntries(kept) : undefined;
}

function merged(ours: Value | undefined, extra: Value, path: Path, findings: Finding[]): Value {
  if (ours === undefined) return extra;
  if (!isTree(ours) || !isTree(extra)) {
    const fix = path.at(-1) === 'policy.csv' ? 'give these lines as rbac.policyCsv' : 'set it in one place';
    findings.push(...invalid(path, undefined, 'would replace what another prop has set', fix));
    return ours;
  }
  const result = { ...ours };
  for (const key of Object.keys(extra)) {
    put(result, key, merged(valueAt(ours, [key]), extra[key], [...path, key], findings));
  }
  return result;
}
