import { TerraformProvider } from 'cdktf';
import { Construct, IConstruct } from 'constructs';
import { invalid } from '../../findings/invalid-prop';
import { isError } from '../../synth/findings';
import { IRule } from '../../synth/rule';
import { SCOPE, scopeOf } from '../../synth/scope';
import { SETTINGS } from '../../synth/settings';
import { enclosingStack } from '../../synth/stack';
import { addFindings, Synthesis } from '../../synth/synthesis';
import { checkRule } from '../../synth/team-rules';
import { DEFAULTS, inheritedDefaults, layerDefaults } from '../application/apply-defaults';
import { checkDefaults, checkSkipDefaults } from '../application/check-defaults';
import { ApplicationDefaults, SkipDefaultsOptions } from '../application/defaults';
import { PropNames, unknownProps } from '../object/prop-names';
import { checkLogicalId, checkSkipChecks, checkVersion, copyOfProps, versionOf } from '../object/settings';
import { ArgoSettings } from '../settings';

/** The props of `ArgoCd`. */
export interface ArgoCdProps extends SkipDefaultsOptions {
  /**
   * The namespace that Argo CD runs in.
   * @default "argocd"
   */
  readonly namespace?: string;

  /**
   * The version of Argo CD, such as `2.14` or `v3.1.2`. A field or option that this version lacks is then an error.
   * @default - the newest version that this library knows
   */
  readonly version?: string;

  /**
   * This Argo CD's own settings. Subscriptions and the namespaces of applications are then checked against them, and
   * the preview takes their Kustomize options and exclusions.
   * @default - those of the enclosing `ArgoCd`, else they are unknown
   */
  readonly settings?: ArgoSettings;

  /**
   * The provider for the objects in this scope: a `KubernetesProvider`, or a provider for `alekc/kubectl`.
   * @default - the stack's `KubernetesProvider` that has no alias
   */
  readonly provider?: TerraformProvider;

  /**
   * The ids of rules not to check for any object in this scope.
   * @default - all rules are checked
   */
  readonly skipChecks?: string[];

  /**
   * Goes before the Terraform address of each object in this scope, so that two installations can have objects of one
   * name.
   *
   * An underscore follows it, unless it ends with one or with a dash.
   * @default - none
   */
  readonly logicalIdPrefix?: string;

  /**
   * What the applications and the templates of sets in this scope get unless they say otherwise.
   * @default - those of the enclosing `ArgoCd`, if there is one
   */
  readonly defaults?: ApplicationDefaults;

  /**
   * Checks of your own for every object in this scope, beside those of the enclosing `ArgoCd`.
   * @default - none
   */
  readonly rules?: IRule[];

  /**
   * Make each warning about an object in this scope fail the synth, unless its rule is in `skipChecks`.
   * @default false
   */
  readonly warningsAsErrors?: boolean;
}

const PROPS: PropNames<ArgoCdProps> = {
  namespace: true,
  version: true,
  settings: true,
  provider: true,
  skipChecks: true,
  logicalIdPrefix: true,
  defaults: true,
  skipDefaults: true,
  rules: true,
  warningsAsErrors: true,
};

/**
 * One installation of Argo CD. The objects anywhere below this scope take their defaults from it.
 *
 * It creates no resource and does not install Argo CD. Inside another `ArgoCd`, it takes from that one what it does not
 * set.
 */
export class ArgoCd extends Construct {
  /**
   * The nearest `ArgoCd` at or above a construct, if there is one.
   * @param construct - any construct, such as the node that an aspect visits
   */
  public static of(construct: IConstruct): ArgoCd | undefined {
    return construct.node.scopes.filter((scope) => DEFAULTS.get(scope)).at(-1) as ArgoCd | undefined;
  }

  /** The namespace that Argo CD runs in. */
  public readonly namespace: string;

  constructor(scope: Construct, id: string, props: ArgoCdProps = {}) {
    super(scope, id);
    const outer = scopeOf(scope);
    this.namespace = props.namespace ?? outer.namespace ?? 'argocd';
    const ownRules = [props.rules ?? []].flat();
    const ruleFindings = ownRules.map(checkRule);
    const rules = [...new Set([...outer.rules, ...ownRules.filter((_, index) => ruleFindings[index].length === 0)])];
    const settings = SETTINGS.get(props.settings);
    SCOPE.set(this, {
      ...outer,
      namespace: this.namespace,
      version: versionOf(props.version) ?? outer.version,
      provider: props.provider ?? outer.provider,
      skipChecks: [...outer.skipChecks, ...(props.skipChecks ?? [])],
      logicalIdPrefix: props.logicalIdPrefix || outer.logicalIdPrefix,
      rules,
      warningsAsErrors: props.warningsAsErrors ?? outer.warningsAsErrors,
      settings: settings ? settings.installed : outer.settings,
    });
    settings?.users.push(scopeOf(this));

    const defaultsFindings = checkDefaults(props.defaults ?? {});
    const ownDefaults = defaultsFindings.some(isError) ? {} : copyOfProps(props.defaults ?? {});
    DEFAULTS.set(this, layerDefaults(inheritedDefaults(this, props.skipDefaults), ownDefaults));

    const stack = enclosingStack(this);
    if (stack) Synthesis.of(stack);
    addFindings(this, [
      ...unknownProps(props, [PROPS]),
      ...checkVersion('version', props.version),
      ...(props.settings && !settings
        ? invalid(['settings'], undefined, 'is not an ArgoSettings', 'make it with new ArgoSettings(stack, id, props)')
        : []),
      ...checkSkipChecks(props.skipChecks, rules),
      ...checkSkipDefaults(this, props.skipDefaults),
      ...defaultsFindings,
      ...ruleFindings.flat(),
      ...checkLogicalId('logicalIdPrefix', props.logicalIdPrefix || undefined),
    ]);
  }
}
