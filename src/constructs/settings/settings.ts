import { App } from 'cdktf';
import { Construct } from 'constructs';
import { chartValues } from './chart-values';
import { ArgoSettingsProps } from './props';
import { withPolicyLines } from './rbac';
import { separateSecrets } from './secrets';
import { readProps } from './shape';
import { Sso } from './sso';
import { installedSettings } from '../../argocd/settings';
import { secretsIn } from '../../checks/settings/secrets';
import { faultsIn } from '../../findings/faults';
import { isError } from '../../synth/findings';
import { releaseValues } from '../../synth/release-values';
import { scopeOf } from '../../synth/scope';
import { checkSettingsAlone, DeclaredSettings, SETTINGS } from '../../synth/settings';
import { enclosingStack } from '../../synth/stack';
import { addFindings, Synthesis } from '../../synth/synthesis';
import { expression } from '../../terraform/expression';
import { computedText, withTokens } from '../../terraform/tokens';
import { capture } from '../../values/capture';
import { yaml } from '../../values/operations';
import { isKnown, Tree, Value } from '../../values/value';
import { writeYaml } from '../../yaml/writer';
import { checkSkipChecks } from '../object/settings';

/**
 * Argo CD's own settings, such as single sign-on, RBAC and notifications, as values for the `argo-cd` Helm chart.
 *
 * It deploys nothing: pass `helmValuesYaml()` to a Helm release, or `helmValues()` to `Source.helm`. Pass the settings
 * to an `ArgoCd` too, so that the checks and the preview know them.
 */
export class ArgoSettings extends Construct {
  private readonly values: Tree;
  private readonly hasSecrets: boolean;

  constructor(scope: Construct, id: string, props: ArgoSettingsProps = {}) {
    super(scope, id);
    const { sso, rbac, skipChecks, ...others } = props;
    const captured = capture({ ...others, sso: sso && Sso._render(sso), rbac: rbac && withPolicyLines(rbac) });
    const read = readProps(captured);
    const secrets = separateSecrets(read.props);
    const findings = [...faultsIn(captured), ...read.findings];
    if (!findings.some(isError)) findings.push(...faultsIn(secrets.props));
    // These errors stop the synth, which reports them together with all others.
    const chart = findings.some(isError) ? undefined : chartValues(secrets);
    this.values = chart?.values ?? {};
    this.hasSecrets = secretsIn(read.props, secrets.paths).length > 0;

    const declared: DeclaredSettings = {
      construct: this,
      props: read.props,
      secretPaths: secrets.paths,
      installed: chart && installedSettings(chart.values),
      skipChecks: Array.isArray(skipChecks) ? [...skipChecks] : [],
      users: [],
    };
    SETTINGS.set(this, declared);
    const stack = enclosingStack(this);
    if (stack) Synthesis.include(this, stack);
    findings.push(...(chart?.findings ?? []), ...checkSkipChecks(skipChecks, scopeOf(this).rules));
    addFindings(this, [...findings, ...(stack ? [] : checkSettingsAlone(declared))], declared.skipChecks);
  }

  /**
   * The chart's values as an object, for `Source.helm`. Its strings are literal text, so for any other construct use
   * `helmValuesYaml`.
   */
  public helmValues(): Record<string, any> {
    return withTokens(this.values);
  }

  /**
   * The chart's values as YAML, for the `values` of a Helm release. Terraform changes nothing in it.
   *
   * It is a token if a prop holds a token or a secret, and if the app is written as HCL. With a secret, the release
   * gets `setWoRevision: 1` unless it has one, which keeps the Helm provider from printing its values in later plans.
   */
  public helmValuesYaml(): string {
    // cdktf's HCL breaks on a list of texts with several lines.
    const isPlain = !this.hasSecrets && isKnown(this.values) && !(this.node.root as App).hclOutput;
    if (isPlain) return writeYaml(this.values, quoteForTerraform);
    const mark = (bound: Value): Value => (this.hasSecrets ? expression`sensitive(${bound})` : bound);
    return releaseValues(computedText(yaml(this.values), mark));
  }
}

/** What makes Terraform or cdktf interpret a text: the brace of `${`, and the plus of an encoded number. */
const INTERPRETED = /(?<=[$%#&])\{|(?<=\de)\+/g;

/** Writes such a character as one of YAML's escapes, so that the text is the same with Terraform and without. */
function quoteForTerraform(text: string, escape: (literal: string) => string): string | undefined {
  if (text.search(INTERPRETED) < 0) return undefined;
  return `"${escape(text).replace(INTERPRETED, (character) => `\\x${character.charCodeAt(0).toString(16)}`)}"`;
}
