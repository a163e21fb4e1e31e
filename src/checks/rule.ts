import type { Catalog } from './catalog';
import { InstalledSettings } from '../argocd/settings';
import { Version } from '../argocd/version';
import { Finding, Level, Rule } from '../findings/finding';
import { Manifest, Path, Tree } from '../values/value';

export type { Finding, Level, Rule };

/** What is checked. */
export interface Subject {
  /** Without zero values, and with overrides applied. Tokens are `Opaque` nodes, so a test for a type skips them. */
  readonly manifest: Manifest;
  /** The Argo CD version, if the user has named one. */
  readonly version?: Version;
  /** The namespace that Argo CD runs in, if an `ArgoCd` says so. */
  readonly controlPlaneNamespace?: string;
  /** What that Argo CD has, if an `ArgoSettings` says so. */
  readonly settings?: InstalledSettings;
  /** The `ignoreChanges` of the object's Terraform resource. Undefined if the object has no resource. */
  readonly ignoreChanges?: readonly Path[];
  /**
   * The texts in `helm.values` that the library wrote, each with the object that it was written from. They need no
   * parsing.
   */
  readonly writtenValues?: ReadonlyMap<string, Tree>;
  /** The stack's objects in the same installation, this one included. */
  readonly catalog: Catalog;
}

/** Checks one aspect of an object, and returns all that it finds. */
export type Check = (subject: Subject) => Finding[];

/** Checks that belong together, and every rule that they can report. */
export interface Suite {
  readonly title: string;
  readonly rules: Rule[];
  readonly checks: Check[];
}
