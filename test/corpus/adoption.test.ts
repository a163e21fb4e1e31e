import { parse } from 'yaml';
import { ENTRIES, Entry, fileOf, include, isAccepted, load, withoutZeros } from './corpus';
import { describeCluster } from '../support/cluster';
import { Workspace } from '../support/workspace';

const SAMPLE_SIZE = 30;

/** The fields that a value has, without list indexes and without the user's own keys. */
function shapeOf(value: any, path = ''): string[] {
  if (typeof value !== 'object' || value === null || /(valuesObject|[lL]abels|[aA]nnotations)$/.test(path)) {
    return [path];
  }
  return [
    path,
    ...Object.entries(value).flatMap(([key, inner]) => shapeOf(inner, Array.isArray(value) ? path : `${path}.${key}`)),
  ];
}

/** Files of one application each. Each next one has the most fields, and the repository, that the others lack. */
function variedSample() {
  const traits = ({ file, documents: [{ object }] }: Entry) => new Set([file.split('/')[0], ...shapeOf(object.spec)]);
  let rest = ENTRIES.filter(
    (entry) => isAccepted(entry) && entry.documents.map(({ kind }) => kind).join() === 'Application',
  ).filter((entry) => {
    const { errors, warnings } = load(entry);
    return errors.length === 0 && !warnings.some((warning) => warning.endsWith('[skipped-document]'));
  });
  const seen = new Set<string>();
  return Array.from({ length: SAMPLE_SIZE }, () => {
    const gain = (entry: Entry) => [...traits(entry)].filter((trait) => !seen.has(trait)).length;
    const best = rest.reduce((one, other) => (gain(other) > gain(one) ? other : one));
    for (const trait of traits(best)) seen.add(trait);
    rest = rest.filter(({ documents }) => documents[0].name !== best.documents[0].name);
    return best;
  });
}

describeCluster('real applications', {}, (plane, controller) => {
  test('that kubectl made are taken over in place, and the second plan is empty', async () => {
    // It would normalise the specs, and so hide whether the adoption changes them.
    await controller.stop();
    const sample = variedSample();
    const namespaceOf = ({ documents: [{ object }] }: Entry) => object.metadata.namespace ?? 'argocd';
    for (const entry of sample) {
      await plane.addNamespace(namespaceOf(entry));
      await plane.kubectl(['apply', '--namespace', namespaceOf(entry), '--filename', fileOf(entry)]);
    }
    const live = () =>
      Promise.all(
        sample.map(async (entry) => {
          const {
            metadata: { name, uid, finalizers },
            spec,
          } = await plane.get(entry.documents[0].name, 'Application', namespaceOf(entry));
          const asObject = (key: string, value: any) =>
            key === 'helm' && value.values ? { ...value, values: parse(value.values) } : value;
          return { name, uid, finalizers, spec: withoutZeros(JSON.parse(JSON.stringify(spec), asObject)) };
        }),
      );
    const before = await live();

    const workspace = new Workspace(plane);
    const output = await workspace.deploy((stack) =>
      sample.forEach((entry) => include(stack, entry, { importExisting: true })),
    );
    expect(output).toMatch(new RegExp(`${SAMPLE_SIZE} imported, 0 added, \\d+ changed, 0 destroyed`));
    expect(await live()).toEqual(before);
    await workspace.assertEmptyPlan();
  }, 1_500_000);
});
