// An object as its constructor leaves it, for the stages that run at synth.
import { ITerraformDependable } from 'cdktf';
import { IConstruct } from 'constructs';
import { Draft } from './draft';
import { ScopeSettings } from './scope';
import { Kind } from '../argocd/kinds';
import { Finding } from '../findings/finding';
import { TerraformResources } from '../terraform/resources';
import { Marker } from '../values/marker';
import { Manifest, Path } from '../values/value';

/** A manifest that was read from a file, which takes the place of a construct's own props. */
export interface Document {
  readonly manifest: Manifest;
  /** What reading it has found already. */
  readonly findings?: Finding[];
  /** Where a field stands, as `file:line`. */
  locate(path: Path): string;
}

/** What `build` and the checks need of an object. */
export interface DeclaredObject {
  readonly kind: Kind;
  readonly name: string;
  readonly namespace: string;
  readonly draft: Draft;
  readonly scope: ScopeSettings;
  readonly skipChecks: string[];
  /** What is wrong with its props. */
  readonly findings: Finding[];
  readonly document?: Document;
  /** Whether it has `deletionProtection`. */
  readonly isProtected: boolean;
  /** An object that is only rendered has none, and its tokens stay unbound. */
  readonly construct?: IConstruct;
  /** An object that is written to a file has none. */
  readonly resources?: TerraformResources;
}

/** An object that has a construct. */
export interface PlacedObject extends DeclaredObject {
  readonly construct: IConstruct;
}

/** An object that Terraform deploys. */
export interface ManagedObject extends PlacedObject {
  readonly resources: TerraformResources;
  readonly dependsOn: ITerraformDependable[];
}

export const OBJECT = new Marker<ManagedObject>('ManagedObject');

/** Marks an object that an `ArgoManifests` writes to a file. */
export const FILE_OBJECT = new Marker<PlacedObject>('FileObject');
