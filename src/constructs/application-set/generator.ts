import {
  ClusterDecisionResourceGeneratorOptions,
  ClustersGeneratorOptions,
  GeneratorOptions,
  GitGeneratorOptions,
  ListGeneratorOptions,
  PluginGeneratorOptions,
  PullRequestGeneratorOptions,
  ScmProviderGeneratorOptions,
} from './generator-options';
import { PullRequestProvider } from './pull-request-provider';
import { ScmProvider } from './scm-provider';
import { renderPartialTemplate } from './template';
import { capture } from '../../values/capture';
import { markClass } from '../../values/marker';
import { Fault, isTree, Value } from '../../values/value';
import { DeletionPolicy } from '../application/spec';

/** The options of `Generator.matrix`. */
export interface MatrixGeneratorOptions extends GeneratorOptions {
  /** Exactly two generators. The second may use the parameters of the first. */
  readonly generators: Generator[];
}

/** The options of `Generator.merge`. */
export interface MergeGeneratorOptions extends GeneratorOptions {
  /** Two or more generators. The first gives the rows, and later ones override their parameters. */
  readonly generators: Generator[];

  /** The parameters by which rows are matched. Within a generator, no two rows may agree in all of them. */
  readonly mergeKeys: string[];
}

const NOT_A_GENERATOR = new Fault('is not a Generator', 'make it with a factory, such as Generator.list({ ... })');

/** What gives an application set its rows of parameters. Each row becomes an application. */
export class Generator {
  /** The rows that you list. */
  public static list(options: ListGeneratorOptions): Generator {
    // The CRD of Argo CD 2.10 requires elements.
    return new Generator('list', options, { elements: options.elements ?? [] });
  }

  /** A row for each cluster that Argo CD knows: `name`, `nameNormalized`, `server`, `project` and `metadata`. */
  public static clusters(options: ClustersGeneratorOptions = {}): Generator {
    return new Generator('clusters', options);
  }

  /** A row for each matching folder or file of a Git repository. */
  public static git(options: GitGeneratorOptions): Generator {
    const { repoUrl, revision, ...same } = options;
    return new Generator('git', same, { repoURL: repoUrl, revision: revision ?? 'HEAD' });
  }

  /** A row for each repository of an organization on a Git host. */
  public static scmProvider(options: ScmProviderGeneratorOptions): Generator {
    const { provider, ...same } = options;
    return new Generator('scmProvider', same, ScmProvider._render(provider));
  }

  /** A row for each open pull request of a repository. */
  public static pullRequest(options: PullRequestGeneratorOptions): Generator {
    const { provider, ...same } = options;
    return new Generator('pullRequest', same, PullRequestProvider._render(provider));
  }

  /** A row for each cluster that the status of another resource lists. */
  public static clusterDecisionResource(options: ClusterDecisionResourceGeneratorOptions): Generator {
    return new Generator('clusterDecisionResource', options);
  }

  /** The rows that a service of your own gives. */
  public static plugin(options: PluginGeneratorOptions): Generator {
    const { configMapRef, parameters, ...same } = options;
    return new Generator('plugin', same, {
      configMapRef: { name: configMapRef },
      ...(parameters != null && { input: { parameters } }),
    });
  }

  /** A row for each pair of rows of two generators. It may hold one more level of matrix or merge. */
  public static matrix(options: MatrixGeneratorOptions): Generator {
    return new Generator('matrix', options, { generators: Generator.children(options.generators) });
  }

  /**
   * The rows of the first generator, overridden by the matching rows of the others. It may hold one more level of
   * matrix or merge.
   */
  public static merge(options: MergeGeneratorOptions): Generator {
    return new Generator('merge', options, { generators: Generator.children(options.generators) });
  }

  /**
   * The manifest form of a generator. Any other argument gives an error at synth. `adjust` is applied to the
   * generator's template, if it has one.
   * @internal
   */
  public static _render(generator: Generator, adjust: (template: Value) => Value): unknown {
    if (!(generator instanceof Generator)) return NOT_A_GENERATOR;
    const { kind, fields, postSelector, _template: template } = generator;
    return {
      [kind]: template !== undefined && isTree(fields) ? { ...fields, template: adjust(template) } : fields,
      selector: postSelector,
    };
  }

  private static children(generators: Generator[]): unknown {
    const refuse = (): Value =>
      new Fault('is ignored inside a matrix or a merge', 'give it to the outermost generator');
    return Array.isArray(generators) ? generators.map((child) => Generator._render(child, refuse)) : generators;
  }

  /** @internal */
  public readonly _template?: Value;

  /** @internal */
  public readonly _deletionPolicy?: DeletionPolicy;

  private readonly fields: Value;
  private readonly postSelector?: Value;

  // Unknown options, as from JavaScript, are kept so that the checks can report them.
  private constructor(
    private readonly kind: string,
    { postSelector, template, ...same }: GeneratorOptions,
    renamed: object = {},
  ) {
    this.fields = renamed instanceof Fault ? renamed : capture({ ...same, ...renamed });
    this.postSelector = postSelector == null ? undefined : capture(postSelector);
    this._template = template == null ? undefined : renderPartialTemplate(template);
    this._deletionPolicy = template?.deletionPolicy;
  }
}

markClass(Generator, 'Generator');
