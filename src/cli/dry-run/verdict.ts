// Whether a failed dry run means that the sync fails too.
import { Failure } from './failure';
import { haveSameSchema, Prerequisites, serves } from './prerequisites';
import { dryRun, readLive } from './requests';
import { Sync, Write } from './sync';
import { isBuiltInGroup } from '../../argocd/built-in-kinds';
import { Level } from '../../findings/finding';
import { withValue } from '../../values/pointer';
import { Tree } from '../../values/value';
import { LiveArgoCd } from '../live/argo-cd';
import { textAt } from '../render/data';
import { idOf, keyOf } from '../render/resources';

/** `reason` has no secret. A refusal has a level and a fix, and what is not checked has neither. */
export interface Verdict {
  readonly reason: string;
  readonly refusal?: { readonly level: Level; readonly fix: string };
}

export interface Circumstances {
  readonly argoCd: LiveArgoCd;
  readonly sync: Sync;
  readonly prerequisites: Prerequisites;
  /** The failure's message as the output may have it. */
  quote(failure: Failure, write: Write): string;
}

/** Every cluster has it. */
const STAND_IN_NAMESPACE = 'default';

/** What a prune, or the deletion before a resource is made anew, may set free. */
const IN_USE = /already (allocated|defined|exists|in use)|exceeded quota|is being terminated/;

/** A refusal for the lack of another object, such as a Pod's PriorityClass. */
const MISSING = /not found|was found|not exist/i;

const IMMUTABLE = /immutable|may not change|cannot change|updates to statefulset spec/;

/** To make any other kind anew may lose data, so that is never suggested. */
const REPLACEABLE_KINDS = ['ConfigMap', 'DaemonSet', 'Deployment', 'Job', 'Service'];

/** Sends the writes, and judges those that fail. */
export async function verdictsOf(writes: Write[], circumstances: Circumstances): Promise<Map<Write, Verdict>> {
  const { cluster } = circumstances.argoCd;
  const failures = await dryRun(cluster, writes);

  // The API server looks for the namespace first, so the fields are checked in another.
  const moved = new Map<Write, Write>();
  for (const [write, { cause }] of failures) {
    if (cause !== 'no-namespace') continue;
    const resource = withValue(write.resource, ['metadata', 'namespace'], STAND_IN_NAMESPACE);
    moved.set(write, { resource, method: 'create' });
  }
  const elsewhere = await dryRun(cluster, [...moved.values()]);
  for (const [write, standIn] of moved) {
    const failure = elsewhere.get(standIn);
    if (failure?.cause === 'invalid' || failure?.cause === 'no-api') failures.set(write, failure);
  }

  const definitions = [...failures.keys()]
    .map(({ resource }) => circumstances.prerequisites.definitionOf(resource))
    .filter((definition) => definition !== undefined);
  const liveDefinitions = await readLive(cluster, [...new Set(definitions)]);
  return new Map(
    [...failures].map(([write, failure]) => [write, verdictOf(write, failure, liveDefinitions, circumstances)]),
  );
}

function verdictOf(
  write: Write,
  failure: Failure,
  liveDefinitions: Map<string, Tree>,
  circumstances: Circumstances,
): Verdict {
  const { sync, prerequisites, quote } = circumstances;
  const { resource } = write;
  const { cause, message } = failure;
  if (cause === 'no-api') return withoutApi(resource, circumstances);
  if (cause === 'no-namespace') return withoutNamespace(idOf(resource).namespace, prerequisites);

  const reason = quote(failure, write);
  if (cause !== 'invalid' && cause !== 'denied') return { reason };
  const definition = prerequisites.definitionOf(resource);
  if (definition && !haveSameSchema(definition, liveDefinitions.get(keyOf(definition)) ?? {}, resource)) {
    return { reason: 'the same change may alter the CRD' };
  }
  if (cause === 'denied' && MISSING.test(message)) {
    // Something that is not known here may create it too.
    return prerequisites.isNamedIn(message)
      ? { reason: `the same change may create what is missing: ${reason}` }
      : { reason, refusal: { level: 'warning', fix: 'create what is missing first' } };
  }
  const doubt = IN_USE.test(message) ? 'the sync may first delete what is in the way' : sync.doubtAbout(write);
  if (doubt) return { reason: `${doubt}: ${reason}` };
  return { reason, refusal: { level: 'error', fix: fixOf(message, resource) } };
}

function fixOf(message: string, resource: Tree): string {
  if (message.includes('metadata.annotations: Too long')) return 'sync it with the option ServerSideApply=true';
  if (!IMMUTABLE.test(message)) return 'correct the resource, or the values that it is made from';
  const { group, kind } = idOf(resource);
  return isBuiltInGroup(group) && REPLACEABLE_KINDS.includes(kind)
    ? 'keep the field as it is, rename the resource, or have each sync delete it and make it anew with the ' +
        'annotation argocd.argoproj.io/sync-options: Force=true,Replace=true'
    : 'keep the field as it is';
}

function withoutApi(resource: Tree, { argoCd, sync, prerequisites }: Circumstances): Verdict {
  const { group, kind } = idOf(resource);
  const definition = prerequisites.definitionOf(resource);
  if (definition && serves(definition, resource)) return { reason: 'the same change brings the CRD' };

  const reason = `the cluster has no ${kind} in the API ${JSON.stringify(textAt(resource, 'apiVersion'))}`;
  const isBuiltIn = isBuiltInGroup(group) || group === 'extensions';
  if (!isBuiltIn && sync.has('SkipDryRunOnMissingResource=true', resource)) return { reason };
  const others = (argoCd.kinds ?? [])
    .filter((served) => served.kind === kind && (served.group === group || group === 'extensions'))
    .map((served) => [served.group, served.version].filter(Boolean).join('/'));
  // Something that is not known here may install a CRD, but nothing brings back an API of Kubernetes.
  const level = isBuiltIn || definition || others.length > 0 ? 'error' : 'warning';
  const fix = level === 'error' ? 'use an API that the cluster has' : 'install its CRD first';
  return { reason, refusal: { level, fix: others.length > 0 ? `use ${others.join(' or ')}` : fix } };
}

function withoutNamespace(namespace: string, prerequisites: Prerequisites): Verdict {
  const name = JSON.stringify(namespace);
  if (prerequisites.hasNamespace(namespace)) {
    return { reason: `the namespace ${name} does not exist yet` };
  }
  const fix = "create it first, or for the destination's namespace set the sync option CreateNamespace=true";
  return { reason: `there is no namespace ${name}`, refusal: { level: 'warning', fix } };
}
