// Gives an Application or a set to Argo CD and to the preview, and says how the two results compare.
import { isDeepStrictEqual } from 'node:util';
import { prepareApplication } from '../../src/cli/render/application';
import { problemOf } from '../../src/cli/render/errors';
import { Context } from '../../src/cli/render/session';
import { expandSet } from '../../src/cli/render/sets/expand';
import { LiveArgoCd } from '../support/live-argo-cd';
import { until } from '../support/run';

export type Verdict = 'agree' | 'both fail' | 'not rendered' | 'differ';

/** The objects by kind and name, or why there are none. */
type Result = { objects: Record<string, object> } | { status: string; reason: string };

export interface Comparison {
  verdict: Verdict;
  theirs: Result;
  ours: Result;
}

export async function compare(argo: LiveArgoCd, manifest: any, context: Context, clusters: any[]): Promise<Comparison> {
  const isSet = manifest.kind === 'ApplicationSet';
  const theirs = await (isSet ? generatedBy(argo, manifest) : renderedBy(argo, manifest));
  const ours = await (
    isSet
      ? expandSet(manifest, context, clusters).then(applicationsByName)
      : prepareApplication(manifest, context).then(async (prepared) => resourcesByName(await prepared.render()))
  ).catch(problemOf);
  return { verdict: verdictOn(theirs, ours), theirs, ours };
}

function verdictOn(theirs: Result, ours: Result): Verdict {
  if ('objects' in ours) return isDeepStrictEqual(ours, theirs) ? 'agree' : 'differ';
  if (ours.status === 'not-rendered') return 'not rendered';
  return 'objects' in theirs ? 'differ' : 'both fail';
}

/** The call behind `argocd appset generate`. */
async function generatedBy(argo: LiveArgoCd, applicationSet: object): Promise<Result> {
  const { ok, body } = await argo.api('applicationsets/generate', { applicationSet });
  if (!ok) return { status: 'failed', reason: body.message };
  const applications: any[] = body.applications ?? [];
  // The controller refuses these, in a step that this call leaves out.
  const isRepeated = new Set(applications.map(({ metadata }) => metadata.name)).size < applications.length;
  return isRepeated ? { status: 'failed', reason: 'duplicate names' } : applicationsByName(applications);
}

/** The call behind `argocd app manifests --revision`, which needs no work of the controller. */
async function renderedBy(argo: LiveArgoCd, { metadata, ...application }: any): Promise<Result> {
  const annotations = { 'argocd.argoproj.io/skip-reconcile': 'true' };
  await argo.plane.create({ ...application, metadata: { ...metadata, annotations } });
  const route = `applications/${metadata.name}`;
  await until(route, async () => (await argo.api(`applications?name=${metadata.name}`)).body.items?.length);
  const { ok, body } = await argo.api(`${route}/manifests`);
  if (!ok) return { status: 'failed', reason: body.message };
  return resourcesByName((body.manifests ?? []).map((text: string) => JSON.parse(text)));
}

function applicationsByName(applications: any[]): Result {
  return toResult(
    applications.map(({ metadata: { name, labels = {}, annotations = {}, finalizers = [] }, spec }) => [
      name,
      { labels, annotations, finalizers, spec },
    ]),
  );
}

/** Without the namespace, which the controller fills in later, and without Argo CD's own annotation. */
function resourcesByName(resources: any[]): Result {
  return toResult(
    resources.map(({ metadata: { namespace: _namespace, annotations, ...metadata } = {} as any, ...resource }) => {
      const { 'argocd.argoproj.io/tracking-id': _id, ...own } = annotations ?? {};
      return [`${resource.kind} ${metadata.name}`, { ...resource, metadata: { ...metadata, annotations: own } }];
    }),
  );
}

/** Through JSON, so that both sides have the same prototypes. */
function toResult(entries: [string, object][]): Result {
  return { objects: JSON.parse(JSON.stringify(Object.fromEntries(entries))) };
}
