import { Construct } from 'constructs';
import { defaultsFor, withDefaults } from './apply-defaults';
import { checkSkipDefaults } from './check-defaults';
import { SkipDefaultsOptions } from './defaults';
import { Source } from './source';
import { ApplicationOptions, IgnoreDifferences, renderFinalizers, renderIgnoreDifferences, renderSpec } from './spec';
import { addSubscription } from './subscribe';
import { findHelmSource } from './values';
import { readWait, WaitOptions } from './wait';
import { invalid } from '../../findings/invalid-prop';
import { throwAll } from '../../synth/findings';
import { readHelmValues } from '../../synth/helm-values';
import { concat } from '../../values/operations';
import { Fault } from '../../values/value';
import { ArgoObject } from '../object/argo-object';
import { Definition } from '../object/definition';
import { forgetObject } from '../object/forget';
import { PropNames } from '../object/prop-names';
import { ArgoObjectProps, ForgetOptions, RenderedObjectOptions } from '../object/props';
import { renderData, renderText } from '../object/render';

/** The props of `ArgoApplication`. */
export interface ArgoApplicationProps extends ArgoObjectProps, ApplicationOptions, SkipDefaultsOptions {
  /**
   * Make the deploy wait until Argo CD reports this change, and not the one before, as Synced and Healthy.
   *
   * A rollout that fails ends the deploy with Argo CD's reason. That needs Node.js and kubectl where Terraform runs;
   * without them, set `waitOptions: { failFast: false }`.
   * @default false
   */
  readonly wait?: boolean;

  /**
   * What ends the wait. Needs `wait`.
   * @default - Synced and Healthy, after the sync operation if Argo CD runs one
   */
  readonly waitOptions?: WaitOptions;

  /**
   * Render the sources and look the project up before the application is written. If that fails, the live application
   * stays as it was.
   *
   * It needs Node.js, kubectl, and git, helm or kustomize where Terraform runs, with access to the repositories.
   * It also sets Terraform's `create_before_destroy`, which spreads to the resources that the application depends on.
   * @default false
   */
  readonly validate?: boolean;

  /**
   * Make the API server refuse to delete the application, whoever asks: Terraform, kubectl, Argo CD's UI or a parent
   * that prunes.
   *
   * To delete it, set this to false, deploy, and then delete. It needs Kubernetes 1.30, and the right to write
   * admission policies.
   * @default false
   */
  readonly deletionProtection?: boolean;
}

/** The options of `ArgoApplication.render` and `ArgoApplication.renderYaml`. */
export interface RenderOptions extends RenderedObjectOptions, ApplicationOptions {}

const OPTIONS: PropNames<ApplicationOptions> = {
  project: true,
  source: true,
  sources: true,
  sourceHydrator: true,
  destination: true,
  syncPolicy: true,
  ignoreDifferences: true,
  info: true,
  revisionHistoryLimit: true,
  deletionPolicy: true,
};
const PROPS: PropNames<ArgoApplicationProps, ArgoObjectProps> = {
  ...OPTIONS,
  wait: true,
  waitOptions: true,
  validate: true,
  deletionProtection: true,
  skipDefaults: true,
};

/** An Argo CD Application: what to deploy, where to, and how to keep it in sync. */
export class ArgoApplication extends ArgoObject {
  /**
   * Takes an application out of this stack's state and leaves it in the cluster, so that another stack can take it
   * over.
   * @param scope - where it was: the stack, or the `ArgoCd` that gave it a `logicalIdPrefix`
   * @param name - its name
   * @param options - needed only if it had a `logicalId`
   */
  public static forget(scope: Construct, name: string, options?: ForgetOptions): void {
    forgetObject(scope, 'Application', name, options);
  }

  /**
   * The checked manifest of an application, without a resource: for the values of an app of apps, say. Tokens stay
   * tokens.
   *
   * Errors are thrown at once, and warnings are printed.
   */
  public static render(options: RenderOptions): Record<string, any> {
    return renderData(define(options), options);
  }

  /**
   * The checked manifest of an application as YAML text, without a resource: for a Git repository, say. Tokens are
   * refused.
   *
   * Errors are thrown at once, and warnings are printed.
   */
  public static renderYaml(options: RenderOptions): string {
    return renderText(define(options), options);
  }

  constructor(scope: Construct, id: string, props: ArgoApplicationProps = {}) {
    super(scope, id, props);
  }

  /**
   * Adds a source after the others. A single `source` becomes the first of `sources`.
   * @param source - the source to add
   */
  public addSource(source: Source): void {
    const draft = this._edit();
    const single = draft.get(['spec', 'source']);
    const added = draft.get(['spec', 'sourceHydrator'])
      ? new Fault('is added beside a sourceHydrator', 'give only one of source, sources and sourceHydrator')
      : Source._render(source);
    if (single) draft.set(['spec', 'sources'], concat([single], draft.get(['spec', 'sources'])));
    draft.append(['spec', 'sources'], [added]);
    draft.set(['spec', 'source'], undefined);
  }

  /**
   * Merges values over those that a Helm source has, as one more of its `valueLayers` would.
   * @param values - the values, which win over all that came before
   * @param sourceIndex - the source's place in `sources`, from 0; it is needed only if several sources may be charts
   */
  public addHelmValues(values: Record<string, any>, sourceIndex?: number): void {
    const draft = this._edit();
    const { found, findings } = findHelmSource(draft.get(['spec']), sourceIndex);
    throwAll([[this.node.path, findings]]);
    draft.addValueLayer(found!.index, values);
  }

  /**
   * The merged values of a Helm source, with each token in its place. Value files and parameters are not part of them.
   * @param sourceIndex - the source's place in `sources`, from 0; it is needed only if several sources may be charts
   */
  public helmValues(sourceIndex?: number): Record<string, any> {
    const built = this._build();
    const { found, findings } = findHelmSource(built.manifest.spec, sourceIndex);
    throwAll([[this.node.path, [...built.findings.filter(({ rule }) => rule.fatal), ...findings]]]);
    const values = readHelmValues(found!.source, built.writtenValues);
    const problem = 'cannot be read at synth, since it is one token, text with a token, or no YAML map';
    const unreadable = invalid(
      ['spec', ...found!.path, 'helm', 'values'],
      undefined,
      problem,
      'give the values as an object',
    );
    throwAll([[this.node.path, values ? [] : unreadable]]);
    return values!;
  }

  /**
   * Adds fields that Argo CD leaves out when it compares resources with their source.
   * @param entry - the resources and their fields
   */
  public addIgnoreDifferences(entry: IgnoreDifferences): void {
    this._edit().append(['spec', 'ignoreDifferences'], [renderIgnoreDifferences(entry)]);
  }

  /**
   * Subscribes to a notification about this application. A second call for one trigger and service adds its recipients.
   * @param trigger - a trigger such as `on-sync-failed`
   * @param service - a service that is set up in Argo CD, such as `slack`
   * @param recipients - channels or addresses; a webhook needs none
   */
  public subscribe(trigger: string, service: string, ...recipients: string[]): void {
    addSubscription(this._edit(), ['metadata', 'annotations'], trigger, service, recipients);
  }

  /** @internal */
  protected _define(props: ArgoApplicationProps): Definition {
    const defaults = defaultsFor(this, props);
    const { wait, findings } = readWait(props, defaults);
    return {
      ...define(withDefaults(defaults, props)),
      props: PROPS,
      defaultMetadata: defaults,
      wait,
      validate: props.validate ?? defaults.validate,
      deletionProtection: props.deletionProtection ?? defaults.deletionProtection,
      findings: [...findings, ...checkSkipDefaults(this, props.skipDefaults)],
    };
  }
}

/** What the constructor, `render` and `renderYaml` share. */
function define(options: ApplicationOptions): Definition {
  return {
    kind: 'Application',
    props: OPTIONS,
    content: () => ({ metadata: { finalizers: renderFinalizers(options.deletionPolicy) }, spec: renderSpec(options) }),
  };
}
