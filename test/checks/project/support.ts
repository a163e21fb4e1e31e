// Manifests for the checks that look across objects, without constructs in between.
import { Catalog } from '../../../src/checks/catalog';
import { Subject, Suite } from '../../../src/checks/rule';
import { describeFinding } from '../../../src/findings/message';
import { Call, Expression, Manifest, Value } from '../../../src/values/value';

export const token = (name = 'x') => new Expression(`var.${name}`);
export const textOf = (...parts: Value[]) => new Call('text', parts);

export function objectOf(kind: string, name: Value, spec: any, namespace: Value = 'argocd'): Manifest {
  return { apiVersion: 'argoproj.io/v1alpha1', kind, metadata: { name, namespace }, spec };
}

export function secretOf(type: string, stringData: any, name = 'secret'): Manifest {
  const labels = { 'argocd.argoproj.io/secret-type': type };
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace: 'argocd', labels }, stringData };
}

/** The messages of one suite about a manifest, which comes after the others in its stack. */
export function messagesOf(
  suite: Suite,
  manifest: Manifest,
  others: Manifest[] = [],
  circumstances: Partial<Subject> = {},
) {
  const subject = { manifest, catalog: new Catalog([...others, manifest]), ...circumstances };
  return suite.checks.flatMap((check) => check(subject)).map((finding) => describeFinding(finding));
}

/** Copies of a value, each with one place replaced by something of another shape. */
export function* damaged(value: any): Generator<any> {
  yield* [null, 7, true, '', 'text', [], [null], [[]], {}, token()];
  if (typeof value !== 'object') return;
  for (const key of Object.keys(value)) {
    for (const child of damaged(value[key])) {
      yield Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: child });
    }
  }
}
