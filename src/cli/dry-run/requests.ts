// The runs of kubectl. Each one either reads, or is a dry run.
import { Failure, failureOf } from './failure';
import { Method, Write } from './sync';
import { Tree } from '../../values/value';
import { Answer, Cluster } from '../cluster/cluster';
import { listAt, textAt, treeAt } from '../render/data';
import { idOf, keyOf } from '../render/resources';

const COMMANDS: Record<Method, string[]> = {
  apply: ['apply'],
  'server-side': ['apply', '--server-side', '--force-conflicts'],
  replace: ['replace'],
  create: ['create'],
};

/** Whatever its option Validate says, Argo CD lets the API server drop a field that it does not know. */
const FLAGS = ['--dry-run=server', '--field-manager=argocd-controller', '--validate=ignore', '--output=name'];

/** Those of the resources that exist and may be read, by `keyOf`. */
export async function readLive(cluster: Cluster, resources: Tree[]): Promise<Map<string, Tree>> {
  const references = resources
    .filter((resource) => textAt(resource, 'metadata', 'name'))
    .map((resource): Tree => {
      const { kind, namespace, name } = idOf(resource);
      return { apiVersion: textAt(resource, 'apiVersion'), kind, metadata: { namespace, name } };
    });
  if (references.length === 0) return new Map();
  // kubectl prints those that it can read, also if it fails for others.
  const args = ['get', '--ignore-not-found', '--output=json', '--show-managed-fields'];
  const { stdout } = await run(cluster, args, references);
  const answer: Tree = stdout.endsWith('}') ? JSON.parse(stdout) : { kind: 'List' };
  const objects = answer.kind === 'List' ? listAt(answer, 'items') : [answer];
  return new Map(objects.map((object) => [keyOf(object), treeAt(object)]));
}

/** The writes that fail. */
export async function dryRun(cluster: Cluster, writes: Write[]): Promise<Map<Write, Failure>> {
  const failures = new Map<Write, Failure>();
  for (const method of Object.keys(COMMANDS) as Method[]) {
    const batch = writes.filter((write) => write.method === method);
    // kubectl's errors do not say reliably which resource they are about, so each suspect is sent again by itself.
    const suspects = batch.length > 1 ? await suspectsIn(cluster, method, batch) : batch;
    for (const write of suspects) {
      if (failures.has(write)) continue;
      const failure = await tryAlone(cluster, write);
      if (!failure) continue;
      for (const other of suspects) {
        if (other === write || (!failures.has(other) && failsAlike(failure, write, other))) {
          failures.set(other, failure);
        }
      }
    }
  }
  return failures;
}

async function suspectsIn(cluster: Cluster, method: Method, batch: Write[]): Promise<Write[]> {
  const resources = batch.map(({ resource }) => resource);
  const { stdout, failed } = await run(cluster, [...COMMANDS[method], ...FLAGS], resources);
  if (!failed) return [];
  // kubectl names each one that has passed, but without its namespace.
  const missing = new Map<string, number>();
  for (const name of resources.map(printedName)) missing.set(name, (missing.get(name) ?? 0) + 1);
  for (const name of stdout.split(/\r?\n/)) missing.set(name, (missing.get(name) ?? 0) - 1);
  return batch.filter(({ resource }) => missing.get(printedName(resource))! > 0);
}

async function tryAlone(cluster: Cluster, { resource, method, fallback }: Write): Promise<Failure | undefined> {
  const { stderr, failed } = await run(cluster, [...COMMANDS[method], ...FLAGS], [resource]);
  const failure = failed ? failureOf(stderr) : undefined;
  if (failure?.cause === 'invalid' && fallback) return tryAlone(cluster, { resource, method: fallback });
  if (method === 'apply' && failure?.message.startsWith('patch: ')) {
    // Only the refusal of a whole resource names the field that has the wrong type.
    const ofWhole = await tryAlone(cluster, { resource, method: 'create' });
    return ofWhole?.cause === 'invalid' ? ofWhole : failure;
  }
  // The API server finds that out last, after validation and admission.
  return failure?.cause === 'exists' ? undefined : failure;
}

/** Whether the failure of one write is that of another too, which then need not be sent. */
function failsAlike({ cause, message }: Failure, write: Write, other: Write): boolean {
  const [id, otherId] = [idOf(write.resource), idOf(other.resource)];
  const isSameKind = write.resource.apiVersion === other.resource.apiVersion && id.kind === otherId.kind;
  const isSameNamespace = id.namespace === otherId.namespace;
  if (cause === 'rights') {
    return message.includes(' cannot ') && isSameKind && isSameNamespace && !write.live === !other.live;
  }
  return cause === 'unreachable' || (cause === 'no-api' && isSameKind) || (cause === 'no-namespace' && isSameNamespace);
}

function printedName(resource: Tree): string {
  const { group, kind, name } = idOf(resource);
  return `${kind.toLowerCase()}${group && `.${group}`}/${name}`;
}

/** The resources travel on standard input, since they may be secret. */
function run(cluster: Cluster, args: string[], resources: Tree[]): Promise<Answer> {
  const input = resources.map((resource) => JSON.stringify(resource)).join('\n');
  return cluster.kubectl([...args, '--filename=-'], { input });
}
