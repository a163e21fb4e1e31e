import { parse } from 'yaml';
import { EXAMPLES, Project } from './project';

/** Asserts that a program from the docs made the application that they start with. */
export function expectFirstExample({ stack }: { stack: () => any }) {
  const { spec } = stack().resource.kubernetes_manifest.application_podinfo.manifest;
  expect(spec).toMatchObject({
    source: { repoURL: 'https://stefanprodan.github.io/podinfo', chart: 'podinfo', targetRevision: '6.7.1' },
    destination: { namespace: 'podinfo' },
    syncPolicy: { automated: { prune: true }, syncOptions: ['CreateNamespace=true'] },
  });
  expect(parse(spec.source.helm.values)).toEqual({ replicaCount: 2 });
}

/** Asserts that one app has the stacks of the TypeScript examples, which are an app each. */
export async function expectExamples(project: Project, { stack }: { stack: (name: string) => any }) {
  const addressesIn = (name: string) =>
    Object.keys(stack(name).resource.kubernetes_manifest).map((id) => `kubernetes_manifest.${id}`);
  for (const name of EXAMPLES) {
    const { removed, ...config } = stack(name);
    expect(config).toEqual(await project.example(name));
    // A stack lets go of the objects that the app's other stacks have.
    const elsewhere = EXAMPLES.filter((other) => other !== name).flatMap(addressesIn);
    expect(new Set(removed)).toEqual(new Set(elsewhere.map((from) => ({ from, lifecycle: { destroy: false } }))));
  }
}
