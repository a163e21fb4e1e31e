import { ITerraformDependable, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { build } from './build';
import { Definition, DOCUMENT } from './definition';
import { throwAll } from './findings';
import { declareObject, ManagedObject, OBJECT } from './managed-object';
import { checkGenericId, defaultLogicalId, defaultName } from './names';
import { OBJECT_PROPS, unknownProps } from './prop-names';
import { ArgoObjectProps } from './props';
import { scopeOf } from './scope';
import { checkLogicalId, invalid, readSettings } from './settings';
import { stackOf } from './stack';
import { Synthesis } from './synthesis';
import { Draft } from '../manifest/draft';
import { Finding } from '../manifest/finding';
import { Opaque } from '../manifest/value';
import { TerraformResources } from '../terraform/resources';
import { withTokens } from '../terraform/tokens';

/** What every Argo CD construct has: one Kubernetes object, checked at synth and deployed by one Terraform resource. */
export abstract class ArgoObject extends Construct implements ITerraformDependable {
  /** The object's name. */
  public readonly name: string;

  /** The Terraform resource that manages the object. It is also `node.defaultChild`. */
  public readonly resource: TerraformResource;

  private readonly object: ManagedObject;
  private readonly synthesis: Synthesis;

  protected constructor(scope: Construct, id: string, props: ArgoObjectProps) {
    super(scope, id);
    this.synthesis = Synthesis.include(this, stackOf(this));
    const definition = this._define(props);
    const document = DOCUMENT.get(props);
    const given = (document?.manifest.metadata.name as string | undefined) ?? props.name;
    this.name = given ?? defaultName(this.node.id);

    const declared = declareObject(definition, this.name, props, scopeOf(this), document);
    const { settings, findings } = readSettings(declared.kind, props, declared.scope);
    const logicalId = props.logicalId ?? defaultLogicalId(declared.scope.logicalIdPrefix, declared.kind, String(this.name));
    declared.findings.push(
      ...(document ? [] : unknownProps(props, [OBJECT_PROPS, definition.props])),
      ...(given == null ? checkGenericId(this.node.id) : []),
      ...findings,
      ...checkLogicalId('logicalId', props.logicalId),
      ...(props.logicalId === undefined && declared.draft.get(['metadata', 'name']) instanceof Opaque
        ? invalid(['name'], undefined, 'holds a token, so the Terraform address cannot be made from it', 'give a logicalId as well') : []),
    );
    const resources = new TerraformResources(this, declared.kind, logicalId, { ...settings, wait: definition.wait, validate: definition.validate });
    resources.main.readManifest = (): Record<string, any> => this.preview().manifest;
    this.resource = resources.main;
    this.object = { ...declared, construct: this, resources, dependsOn: [...(props.dependsOn ?? [])] };
    OBJECT.set(this, this.object);
  }

  /** Lets other resources list this construct in `dependsOn`. They then also wait for its `wait`. */
  public get fqn(): string {
    return this.object.resources.last.fqn;
  }

  /**
   * Adds a label to the object.
   * @param key - the label's key, which must not have another value already
   * @param value - the label's value
   */
  public addLabel(key: string, value: string): void {
    this._edit().addMetadata('labels', { [key]: value });
  }

  /**
   * Adds an annotation to the object.
   * @param key - the annotation's key, which must not have another value already
   * @param value - the annotation's value
   */
  public addAnnotation(key: string, value: string): void {
    this._edit().addMetadata('annotations', { [key]: value });
  }

  /**
   * Sets any field of the manifest but its kind, name and namespace, also one that this library does not know.
   *
   * Overrides apply in order, after all props and add methods, and the result is checked.
   * @param pointer - a JSON pointer such as `/spec/source/targetRevision`; write `~1` for a `/` in a key, and `-` to append to a list
   * @param value - the new value, or null to remove the field
   */
  public addOverride(pointer: string, value: any): void {
    this._edit().addOverride(pointer, value);
  }

  /** The object as the cluster will get it, with a token for each value that Terraform computes. */
  public toManifest(): Record<string, any> {
    const { manifest, findings } = this.preview();
    throwAll([[this.node.path, findings.filter(({ rule }) => rule.fatal)]]);
    return manifest;
  }

  /**
   * The draft, for a change to it.
   * @internal
   */
  protected _edit(): Draft {
    this.synthesis.reset();
    return this.object.draft;
  }

  /**
   * Runs before the subclass's constructor does, so it may use nothing but the props.
   * @internal
   */
  protected abstract _define(props: ArgoObjectProps): Definition;

  private preview(): { manifest: Record<string, any>; findings: Finding[] } {
    const built = build(this.object);
    const { manifest, findings } = this.object.resources.adapt(built.manifest);
    return { manifest: withTokens(manifest), findings: [...built.findings, ...findings] };
  }
}
