// What a construct tells the stages about its object.
import { MetadataOptions } from './props';
import { Kind } from '../../argocd/kinds';
import { Finding } from '../../findings/finding';
import { Document } from '../../synth/managed-object';
import { WaitSettings } from '../../terraform/backends/backend';
import { Marker } from '../../values/marker';
import { Value } from '../../values/value';

/** The part of a manifest that comes from a kind's own props, as the user gave it. */
export interface Content {
  /**
   * What the kind writes itself. `declareObject` adds the name, the namespace, and the user's labels and annotations.
   */
  readonly metadata?: { readonly labels?: Record<string, string>; readonly finalizers?: unknown };
  readonly [field: string]: unknown;
}

export interface Definition {
  readonly kind: Kind;
  /** The names of the kind's own props. */
  readonly props: object;
  /** The labels and annotations that the object has unless it sets the same keys. */
  readonly defaultMetadata?: MetadataOptions;
  /** What is wrong with the kind's props that are not part of the manifest. */
  readonly findings?: Finding[];
  /** What ends the wait, if the deploy is to wait for the object. */
  readonly wait?: WaitSettings;
  /** Whether the deploy renders the object before it writes it. */
  readonly validate?: boolean;
  /** Whether the API server is to refuse its deletion. */
  readonly deletionProtection?: boolean;
  /** The revision of a Secret that has `writeOnly`. */
  readonly writeOnlyRevision?: Value;
  /** Not called for an object that comes from a document. */
  content(): Content;
}

export const DOCUMENT = new Marker<Document>('Document');

/** Props that make any kind's constructor take its manifest from a document. */
export function propsWithDocument<T extends object>(props: T, document: Document): T {
  const marked = { ...props };
  DOCUMENT.set(marked, document);
  return marked;
}
