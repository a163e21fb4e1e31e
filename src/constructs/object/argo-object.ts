import { ITerraformDependable, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { declareObject } from './declare';
import { Definition, DOCUMENT } from './definition';
import { OBJECT_PROPS, unknownProps } from './prop-names';
import { ArgoObjectProps } from './props';
import { checkNoTerraformProps, checkSettings, readSettings } from './settings';
import { Finding } from '../../findings/finding';
import { build, Built } from '../../synth/build';
import { Draft } from '../../synth/draft';
import { throwAll } from '../../synth/findings';
import { FILE_OBJECT, ManagedObject, OBJECT, PlacedObject } from '../../synth/managed-object';
import { checkGenericId, defaultName } from '../../synth/names';
import { scopeOf } from '../../synth/scope';
import { enclosingStack, stackOf } from '../../synth/stack';
import { Synthesis } from '../../synth/synthesis';
import { backendFor, TerraformResources } from '../../terraform/resources';
import { withTokens } from '../../terraform/tokens';

/**
 * What every Argo CD construct has: one Kubernetes object, checked at synth, and deployed by one Terraform resource or
 * written to a file.
 */
export abstract class ArgoObject extends Construct implements ITerraformDependable {
  /**
   * Whether a value is one of these constructs. Unlike `instanceof`, it also knows those from another copy of this
   * package.
   * @param x - any value, such as the node that an aspect visits
   */
  public static isArgoObject(x: any): x is ArgoObject {
    return (OBJECT.get(x) ?? FILE_OBJECT.get(x)) !== undefined;
  }

  /** The object's name. */
  public readonly name: string;

  private readonly object: PlacedObject;
  private readonly synthesis?: Synthesis;

  protected constructor(scope: Construct, id: string, props: ArgoObjectProps) {
    super(scope, id);
    const { folder } = scopeOf(this);
    const stack = folder ? enclosingStack(this) : stackOf(this);
    this.synthesis = stack && Synthesis.include(this, stack);
    const definition = this._define(props);
    const object = declareConstruct(this, definition, props);
    this.name = object.name;
    if (folder) {
      this.object = object;
      FILE_OBJECT.set(this, object);
    } else {
      const settings = readSettings(object, props, definition);
      const { resourceClass: Resource, resourceConfig } = backendFor(object.kind, settings.provider);
      const resource = new Resource(this, 'Resource', resourceConfig(settings.provider));
      this.object = this.manage(
        object,
        new TerraformResources(resource, object.kind, settings, object.isProtected),
        props,
      );
    }
  }

  /**
   * The Terraform resource that manages the object. It is also `node.defaultChild`. An object below an `ArgoManifests`
   * has none.
   */
  public get resource(): TerraformResource {
    return this.resources().main;
  }

  /** Lets other resources list this construct in `dependsOn`. They then also wait for its `wait`. */
  public get fqn(): string {
    return this.resources().fqn;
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
   * @param pointer - a JSON pointer such as `/spec/source/targetRevision`; write `~1` for a `/` in a key, and `-` to
   * append to a list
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
    this.synthesis?.reset();
    return this.object.draft;
  }

  /**
   * The object as it stands.
   * @internal
   */
  protected _build(): Built {
    return build(this.object);
  }

  /**
   * Runs before the subclass's constructor does, so it may use nothing but the props.
   * @internal
   */
  protected abstract _define(props: ArgoObjectProps): Definition;

  private manage(object: PlacedObject, resources: TerraformResources, props: ArgoObjectProps): ManagedObject {
    resources.main.readManifest = (): Record<string, any> => this.preview().manifest;
    const managed = { dependsOn: [...(props.dependsOn ?? [])], ...object, resources };
    OBJECT.set(this, managed);
    return managed;
  }

  private resources(): TerraformResources {
    if (this.object.resources) return this.object.resources;
    const fix = 'refer to the root application that syncs the folder, or move the object out of the ArgoManifests';
    throw new Error(`[${this.node.path}] is written to a file and has no Terraform resource; ${fix}`);
  }

  private preview(): { manifest: Record<string, any>; findings: Finding[] } {
    const built = this._build();
    const { manifest, findings } = this.object.resources?.adapt(built.manifest) ?? {
      manifest: built.manifest,
      findings: [],
    };
    return { manifest: withTokens(manifest), findings: [...built.findings, ...findings] };
  }
}

/** Names the object, and checks the props that all kinds have. */
function declareConstruct(construct: Construct, definition: Definition, props: ArgoObjectProps): PlacedObject {
  const document = DOCUMENT.get(props);
  const name = (document?.manifest.metadata.name as string | undefined) ?? props.name;
  const object = declareObject(definition, name ?? defaultName(construct.node.id), props, scopeOf(construct), document);
  if (!document) object.findings.push(...unknownProps(props, [OBJECT_PROPS, definition.props]));
  if (name == null) object.findings.push(...checkGenericId(construct.node.id));
  object.findings.push(...(object.scope.folder ? checkNoTerraformProps(props) : checkSettings(object, props)));
  return { construct, ...object };
}
