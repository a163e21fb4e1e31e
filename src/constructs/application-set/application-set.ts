import { Construct } from 'constructs';
import { Generator } from './generator';
import { ApplicationSetStrategy } from './strategy';
import { ApplicationTemplate, clusterFieldsIn, preservesResources, refuseLostZeros, renderTemplate } from './template';
import { defaultsFor, mergeMetadata, withDefaults } from '../application/apply-defaults';
import { checkSkipDefaults } from '../application/check-defaults';
import { ApplicationDefaults, SkipDefaultsOptions } from '../application/defaults';
import { addSubscription } from '../application/subscribe';
import { readWait, WaitOptions } from '../application/wait';
import { ArgoObject } from '../object/argo-object';
import { Definition } from '../object/definition';
import { forgetObject } from '../object/forget';
import { PropNames } from '../object/prop-names';
import { ArgoObjectProps, ForgetOptions, RenderedObjectOptions } from '../object/props';
import { renderData, renderText } from '../object/render';

/** What a set may do to its applications when its rows change. */
export enum ApplicationsSync {
  /** Create, update and delete them. */
  SYNC = 'sync',
  /** Only create them. */
  CREATE_ONLY = 'create-only',
  /** Create and update them. */
  CREATE_UPDATE = 'create-update',
  /** Create and delete them. */
  CREATE_DELETE = 'create-delete',
}

/** How a set treats its applications. How those are synced is the template's `syncPolicy`. */
export interface ApplicationSetSyncPolicy {
  /**
   * What the set may do to its applications when its rows change. Argo CD ignores it if its controller has a policy of
   * its own and allows no override. Deleting the set deletes its applications whatever this says.
   * @default ApplicationsSync.SYNC
   */
  readonly applicationsSync?: ApplicationsSync;

  /**
   * Keep the workloads when an application is deleted. It says the same as `DeletionPolicy.ORPHAN` in the template.
   * @default - true if the template's `deletionPolicy` is ORPHAN
   */
  readonly preserveResourcesOnDeletion?: boolean;
}

/** Metadata that others write on a set's applications, and that the set leaves alone. */
export interface PreservedFields {
  /**
   * The keys of annotations.
   * @default - only those that Argo CD itself writes
   */
  readonly annotations?: string[];

  /**
   * The keys of labels.
   * @default - none
   */
  readonly labels?: string[];
}

/** Fields that others may change on a set's applications. It needs at least one of the two lists. */
export interface IgnoreApplicationDifferences {
  /**
   * The name of the application.
   * @default - every application of the set
   */
  readonly name?: string;

  /**
   * The fields, as JSON pointers such as `/spec/syncPolicy`.
   * @default - none
   */
  readonly jsonPointers?: string[];

  /**
   * The fields, as jq paths.
   * @default - none
   */
  readonly jqPathExpressions?: string[];
}

/** What a set is: the options that a construct and a rendered manifest have in common. */
export interface ApplicationSetOptions {
  /** What gives the rows of parameters. The set has the applications of all of them. */
  readonly generators: Generator[];

  /** The application to make of each row. */
  readonly template: ApplicationTemplate;

  /**
   * Read placeholders as Go templates, such as `{{ .name }}`, and not as plain keys, such as `{{name}}`.
   * @default false
   */
  readonly goTemplate?: boolean;

  /**
   * Options for Go templates. With `missingkey=error`, a misspelled parameter is an error and not the text `<no
   * value>`.
   * @default - none
   */
  readonly goTemplateOptions?: string[];

  /**
   * A Go template of YAML that is merged into each application, for what is not a string or depends on a condition.
   * @default - none
   */
  readonly templatePatch?: string;

  /**
   * How the set treats its applications.
   * @default - it creates, updates and deletes them
   */
  readonly syncPolicy?: ApplicationSetSyncPolicy;

  /**
   * How a change reaches the applications.
   * @default - all at once
   */
  readonly strategy?: ApplicationSetStrategy;

  /**
   * Metadata that others write on the applications, and that the set leaves alone.
   * @default - the set removes what its template lacks
   */
  readonly preservedFields?: PreservedFields;

  /**
   * Fields that others may change on the applications.
   * @default - the set reverts every change
   */
  readonly ignoreApplicationDifferences?: IgnoreApplicationDifferences[];

  /**
   * Apply the `postSelector` of generators that are nested two levels deep. From Argo CD 3.0 on they always apply.
   * @default false
   */
  readonly applyNestedSelectors?: boolean;
}

/** The props of `ArgoApplicationSet`. */
export interface ArgoApplicationSetProps extends ArgoObjectProps, ApplicationSetOptions, SkipDefaultsOptions {
  /**
   * Make the deploy wait until the set reports no error and each of its applications has rolled out.
   *
   * It always waits as `waitOptions.failFast` does, so it needs Node.js and kubectl where Terraform runs.
   * @default false
   */
  readonly wait?: boolean;

  /**
   * What ends the wait for each application. Needs `wait`.
   * @default - each is Synced and Healthy
   */
  readonly waitOptions?: WaitOptions;

  /**
   * Make the API server refuse to delete the set or one of its applications, whoever asks: Terraform, kubectl, Argo
   * CD's UI or a parent that prunes.
   *
   * To delete it, set this to false, deploy, and then delete. It needs Kubernetes 1.30, and the right to write
   * admission policies.
   * @default false
   */
  readonly deletionProtection?: boolean;
}

/** The options of `ArgoApplicationSet.render` and `ArgoApplicationSet.renderYaml`. */
export interface ApplicationSetRenderOptions extends RenderedObjectOptions, ApplicationSetOptions {}

const OPTIONS: PropNames<ApplicationSetOptions> = {
  generators: true,
  template: true,
  goTemplate: true,
  goTemplateOptions: true,
  templatePatch: true,
  syncPolicy: true,
  strategy: true,
  preservedFields: true,
  ignoreApplicationDifferences: true,
  applyNestedSelectors: true,
};
const PROPS: PropNames<ArgoApplicationSetProps, ArgoObjectProps> = {
  ...OPTIONS,
  wait: true,
  waitOptions: true,
  deletionProtection: true,
  skipDefaults: true,
};

/** An Argo CD ApplicationSet: an application for each row of parameters that its generators give. */
export class ArgoApplicationSet extends ArgoObject {
  /**
   * Takes a set out of this stack's state and leaves it in the cluster, so that another stack can take it over.
   * @param scope - where it was: the stack, or the `ArgoCd` that gave it a `logicalIdPrefix`
   * @param name - its name
   * @param options - needed only if it had a `logicalId`
   */
  public static forget(scope: Construct, name: string, options?: ForgetOptions): void {
    forgetObject(scope, 'ApplicationSet', name, options);
  }

  /**
   * The checked manifest of a set, without a resource. Tokens stay tokens.
   *
   * Errors are thrown at once, and warnings are printed.
   */
  public static render(options: ApplicationSetRenderOptions): Record<string, any> {
    return renderData(define(options), options);
  }

  /**
   * The checked manifest of a set as YAML text, without a resource. Tokens are refused.
   *
   * Errors are thrown at once, and warnings are printed.
   */
  public static renderYaml(options: ApplicationSetRenderOptions): string {
    return renderText(define(options), options);
  }

  constructor(scope: Construct, id: string, props: ArgoApplicationSetProps) {
    super(scope, id, props);
  }

  /**
   * Subscribes to a notification about each of the set's applications. A second call for one trigger and service adds
   * its recipients.
   * @param trigger - a trigger such as `on-sync-failed`
   * @param service - a service that is set up in Argo CD, such as `slack`
   * @param recipients - channels or addresses, which may hold placeholders; a webhook needs none
   */
  public subscribe(trigger: string, service: string, ...recipients: string[]): void {
    addSubscription(this._edit(), ['spec', 'template', 'metadata', 'annotations'], trigger, service, recipients);
  }

  /** @internal */
  protected _define(props: ArgoApplicationSetProps): Definition {
    const defaults = defaultsFor(this, props);
    const { wait, findings } = readWait(props, defaults, { failFast: true });
    return {
      ...define(
        { ...props, template: props.template && templateWithDefaults(defaults, props) },
        defaults.destination !== undefined,
      ),
      props: PROPS,
      wait,
      deletionProtection: props.deletionProtection ?? defaults.deletionProtection,
      findings: [...findings, ...checkSkipDefaults(this, props.skipDefaults)],
    };
  }
}

function define(options: ApplicationSetOptions, hasDefaultCluster = false): Definition {
  return { kind: 'ApplicationSet', props: OPTIONS, content: () => ({ spec: renderSet(options, hasDefaultCluster) }) };
}

function templateWithDefaults(
  defaults: ApplicationDefaults,
  { template, syncPolicy, generators }: ApplicationSetOptions,
): ApplicationTemplate {
  // `preserveResourcesOnDeletion` is the set's own way to give a deletion policy.
  const deletionPolicy = syncPolicy?.preserveResourcesOnDeletion == null ? defaults.deletionPolicy : undefined;
  // Argo CD would merge a default name into a generator's destination that has a server, and the other way round.
  const eachHasCluster =
    Array.isArray(generators) && generators.every((generator) => clusterFieldsIn(generator?._template).length > 0);
  const destination = eachHasCluster ? undefined : defaults.destination;
  return mergeMetadata(defaults, withDefaults({ ...defaults, deletionPolicy, destination }, template));
}

function renderSet(props: ApplicationSetOptions, hasDefaultCluster: boolean): object {
  const { generators, syncPolicy, strategy } = props;
  const listed = Array.isArray(generators) ? generators : [];
  // Argo CD would merge the local server into a destination that a generator gives by name.
  const mayBeLocal =
    !hasDefaultCluster && !listed.some((generator) => clusterFieldsIn(generator?._template).includes('name'));
  const template = props.template && renderTemplate(props.template, mayBeLocal);
  const policies = listed.map((generator) => generator?._deletionPolicy);
  return {
    generators:
      listed === generators
        ? listed.map((item) => Generator._render(item, (own) => refuseLostZeros(own, template)))
        : generators,
    template,
    goTemplate: props.goTemplate,
    goTemplateOptions: props.goTemplateOptions,
    templatePatch: props.templatePatch,
    syncPolicy: {
      ...syncPolicy,
      preserveResourcesOnDeletion: preservesResources(
        syncPolicy?.preserveResourcesOnDeletion,
        props.template?.deletionPolicy,
        policies,
      ),
    },
    strategy: strategy && ApplicationSetStrategy._render(strategy),
    preservedFields: props.preservedFields,
    ignoreApplicationDifferences: props.ignoreApplicationDifferences,
    applyNestedSelectors: props.applyNestedSelectors,
  };
}
