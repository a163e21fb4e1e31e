import { DataResource, ITerraformDependable, Token } from 'cdktf';
import { Construct } from 'constructs';
import { Kind } from '../../argocd/documents/classify';
import { Loaded, loadPath, loadText } from '../../argocd/documents/load';
import { childType, specType } from '../../argocd/field-table';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { describeFinding } from '../../findings/message';
import { GROUP } from '../../synth/order';
import { addFindings } from '../../synth/synthesis';
import { parsePointer } from '../../values/pointer';
import { ArgoApplication } from '../application';
import { ArgoApplicationSet } from '../application-set';
import { ArgoObject } from '../object/argo-object';
import { propsWithDocument } from '../object/definition';
import { DEPLOYMENT_PROPS, PropNames, unknownProps } from '../object/prop-names';
import { DeploymentOptions } from '../object/props';
import { ArgoProject } from '../project';

const CONSTRUCTS = { Application: ArgoApplication, AppProject: ArgoProject, ApplicationSet: ArgoApplicationSet };
const MAX_LISTED = 20;

/**
 * The props of `ArgoInclude`. Those that any object has go to each included one; `argocdNamespace` only where a
 * document has none.
 */
export interface ArgoIncludeProps extends DeploymentOptions {
  /**
   * A YAML or JSON file, or a folder whose `.yaml`, `.yml` and `.json` files are read in the order of their names.
   *
   * A relative path is taken from the working directory.
   * @default - `yaml` is read
   */
  readonly path?: string;

  /**
   * YAML or JSON text. String tokens may stand in its values.
   * @default - `path` is read
   */
  readonly yaml?: string;

  /**
   * Read the folders inside `path` too, other than hidden ones, `node_modules` and `cdktf.out`.
   * @default true
   */
  readonly recurse?: boolean;
}

const PROPS: PropNames<ArgoIncludeProps> = { ...DEPLOYMENT_PROPS, path: true, yaml: true, recurse: true };

/**
 * Reads existing YAML as kubectl does, and makes a construct of each Application, AppProject and ApplicationSet in it.
 */
export class ArgoInclude extends Construct implements ITerraformDependable {
  private readonly objects = new Map<Kind, Map<string, ArgoObject>>();
  private readonly errors: string[];
  private allDeployed?: DataResource;

  constructor(scope: Construct, id: string, props: ArgoIncludeProps) {
    super(scope, id);
    const { path, yaml, recurse, ...shared } = props ?? {};
    const { objects, findings } = load({ path, yaml, recurse });
    this.errors = findings.filter(({ rule }) => rule.fatal).map(describeFinding);
    addFindings(this, [...unknownProps(props, [PROPS]), ...findings], shared.skipChecks);
    GROUP.set(this, true);

    const kinds = [...new Set(objects.map(({ kind }) => kind))];
    for (const document of objects) {
      const { kind, name } = document;
      // An ignoreChanges pointer that is valid for no kind is passed to every object, so that the checks report it.
      const ignoreChanges = shared.ignoreChanges?.filter(
        (pointer) => hasField(kind, pointer) || !kinds.some((other) => hasField(other, pointer)),
      );
      // The document takes the place of the props that a kind requires.
      const object = new CONSTRUCTS[kind](
        this,
        `${kind}-${name}`,
        propsWithDocument({ ...shared, ignoreChanges }, document) as never,
      );
      this.objects.set(kind, (this.objects.get(kind) ?? new Map()).set(name, object));
    }
  }

  /**
   * Lets any Terraform resource or module name the include in `dependsOn`, and so wait for every included object.
   *
   * `depends_on` takes one address for each entry, so the first use adds a `terraform_data` that depends on all the
   * objects.
   */
  public get fqn(): string {
    this.allDeployed ??= new DataResource(this, 'Deployed', {
      dependsOn: [...this.objects.values()].flatMap((byName) => [...byName.values()]),
    });
    return this.allDeployed.fqn;
  }

  /** The included applications, in the order of their documents. */
  public get applications(): ArgoApplication[] {
    return this.all('Application');
  }

  /** The included projects, in the order of their documents. */
  public get projects(): ArgoProject[] {
    return this.all('AppProject');
  }

  /** The included application sets, in the order of their documents. */
  public get applicationSets(): ArgoApplicationSet[] {
    return this.all('ApplicationSet');
  }

  /**
   * The included application of this name.
   * @param name - its `metadata.name`
   */
  public application(name: string): ArgoApplication {
    return this.find('Application', name);
  }

  /**
   * The included project of this name.
   * @param name - its `metadata.name`
   */
  public project(name: string): ArgoProject {
    return this.find('AppProject', name);
  }

  /**
   * The included application set of this name.
   * @param name - its `metadata.name`
   */
  public applicationSet(name: string): ArgoApplicationSet {
    return this.find('ApplicationSet', name);
  }

  private all<T extends ArgoObject>(kind: Kind): T[] {
    return [...(this.objects.get(kind)?.values() ?? [])] as T[];
  }

  private find<T extends ArgoObject>(kind: Kind, name: string): T {
    const found = this.objects.get(kind)?.get(name);
    if (found) return found as T;
    const names = this.all(kind).map((object) => object.name);
    const known = names.length
      ? `it has ${names.slice(0, MAX_LISTED).join(', ')}${names.length > MAX_LISTED ? ' and more' : ''}`
      : 'it has none';
    // This error ends the program before synth can report why a document is missing, so it lists the reasons itself.
    const causes = this.errors.length
      ? `, and could not read all of its input:${this.errors.map((error) => `\n  ${error}`).join('')}`
      : '';
    throw new Error(`[${this.node.path}] the include has no ${kind} named ${JSON.stringify(name)}; ${known}${causes}`);
  }
}

function load({ path, yaml, recurse }: ArgoIncludeProps): Loaded {
  const refuse = (
    prop: string,
    problem: string,
    fix = "pass either a file's name as path, or its content as yaml",
  ): Loaded => ({
    objects: [],
    others: [],
    findings: [{ rule: CONSTRUCT_RULES.invalidProp, path: [prop], problem, fix }],
  });
  if (path != null) {
    if (yaml != null) return refuse('path', 'is given beside yaml');
    if (typeof path !== 'string' || path === '') return refuse('path', 'must be text that is not empty');
    if (Token.isUnresolved(path)) return refuse('path', 'holds a token, but the files are read at synth');
    return loadPath(path, { recurse: recurse ?? true });
  }
  if (yaml == null) return refuse('path', 'is missing');
  if (typeof yaml !== 'string') return refuse('yaml', 'must be text');
  if (recurse != null) return refuse('recurse', 'is given beside yaml', 'remove it');
  if (/^\$\{TfToken\[[^\]]*\]\}$/.test(yaml.trim())) return refuse('yaml', 'is a token, but the text is read at synth');
  // YAML would read a list token as a comment, and a map token as an anchor.
  if (/[#&]\{TfToken\[/.test(yaml)) {
    return refuse('yaml', 'holds a list or map token', 'set that field with addOverride');
  }
  return loadText(yaml);
}

/** Whether objects of this kind can have the field. */
function hasField(kind: Kind, pointer: string): boolean {
  const [root, ...keys] = parsePointer(pointer) ?? [];
  let type = specType(kind);
  for (const key of root === 'spec' ? keys : []) {
    if (type && type.kind !== 'object' && type.kind !== 'any') type = childType(type, key);
  }
  return type !== undefined;
}
