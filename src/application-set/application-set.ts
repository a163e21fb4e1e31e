import { Construct } from 'constructs';
import { Generator } from './generator';
import { ApplicationSetStrategy } from './strategy';
import { ApplicationTemplate, preservesResources, refuseLostZeros, renderTemplate } from './template';
import { readWait, WaitOptions } from '../application/wait';
import { ArgoObject } from '../core/argo-object';
import { Definition } from '../core/definition';
import { PropNames } from '../core/prop-names';
import { ArgoObjectProps } from '../core/props';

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
   * What the set may do to its applications when its rows change. Argo CD ignores it if its controller has a policy of its own and
   * allows no override. Deleting the set deletes its applications whatever this says.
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

/** The props of `ArgoApplicationSet`. */
export interface ArgoApplicationSetProps extends ArgoObjectProps {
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
   * Options for Go templates. With `missingkey=error`, a misspelled parameter is an error and not the text `<no value>`.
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
}

const PROPS: PropNames<ArgoApplicationSetProps, ArgoObjectProps> = {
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
  wait: true,
  waitOptions: true,
};

/** An Argo CD ApplicationSet: an application for each row of parameters that its generators give. */
export class ArgoApplicationSet extends ArgoObject {
  constructor(scope: Construct, id: string, props: ArgoApplicationSetProps) {
    super(scope, id, props);
  }

  /** @internal */
  protected _define(props: ArgoApplicationSetProps): Definition {
    const waitOptions = props.wait ? { ...props.waitOptions, failFast: true } : props.waitOptions;
    return { kind: 'ApplicationSet', props: PROPS, content: () => ({ spec: renderSet(props) }), ...readWait(props.wait, waitOptions) };
  }
}

function renderSet(props: ArgoApplicationSetProps): object {
  const { generators, syncPolicy, strategy } = props;
  const listed = Array.isArray(generators) ? generators : [];
  const template = props.template && renderTemplate(props.template, listed.map((generator) => generator?._template ?? null));
  const policies = listed.map((generator) => generator?._deletionPolicy);
  return {
    generators: listed === generators ? listed.map((item) => Generator._render(item, (own) => refuseLostZeros(own, template))) : generators,
    template,
    goTemplate: props.goTemplate,
    goTemplateOptions: props.goTemplateOptions,
    templatePatch: props.templatePatch,
    syncPolicy: {
      ...syncPolicy,
      preserveResourcesOnDeletion: preservesResources(syncPolicy?.preserveResourcesOnDeletion, props.template?.deletionPolicy, policies),
    },
    strategy: strategy && ApplicationSetStrategy._render(strategy),
    preservedFields: props.preservedFields,
    ignoreApplicationDifferences: props.ignoreApplicationDifferences,
    applyNestedSelectors: props.applyNestedSelectors,
  };
}
