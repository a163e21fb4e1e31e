import { parse } from 'yaml';
import { ENTRIES, isAccepted, load, ruleOf, withoutZeros } from './corpus';

/** The rules that may refuse what the API server takes, and the function of Argo CD 3.5.1 that then fails. */
const CONFIRMED = {
  'empty-repo-url': 'validateSourcePermissions',
  'unfilled-placeholder':
    'Envsubst, which is never called on a project, a cluster, a repository, a chart or a revision',
  'invalid-role-policy': 'validatePolicy',
};
const WRITTEN_BY_OTHERS = /last-applied-configuration$|^argocd.argoproj.io\/(refresh|tracking-id)$|^notified\./;

const LOADED = new Map(ENTRIES.map((entry) => [entry.file, { entry, ...load(entry) }]));
const files = (accepted: boolean) => ENTRIES.filter((entry) => isAccepted(entry) === accepted).map(({ file }) => file);

function comparable({ apiVersion, kind, metadata: { name, namespace, labels, annotations, finalizers }, spec }: any) {
  const own = Object.fromEntries(Object.entries(annotations ?? {}).filter(([key]) => !WRITTEN_BY_OTHERS.test(key)));
  const object = withoutZeros({
    apiVersion,
    kind,
    metadata: { name, namespace: namespace || 'argocd', labels, annotations: own, finalizers },
    spec,
  });
  // Policies are spaced as Argo CD spaces them.
  for (const role of object.spec?.roles ?? []) {
    role.policies &&= role.policies.map((policy: string) => policy.replace(/ *, */g, ', '));
  }
  // A list with no elements pads a lone generator.
  if (JSON.stringify(object.spec?.generators?.[1]) === '{}') object.spec.generators.splice(1, 1);
  return object;
}

/** Reads values that were written as text, wherever the file had an object with a null in it. */
function withValuesObjects(rendered: any, parsed: any): any {
  if (Array.isArray(rendered)) return rendered.map((item, index) => withValuesObjects(item, parsed?.[index]));
  if (typeof rendered !== 'object' || rendered === null) return rendered;
  const { values, ...rest } = rendered;
  if (JSON.stringify(parsed?.valuesObject)?.includes('null')) return { ...rest, valuesObject: parse(values) };
  return Object.fromEntries(
    Object.entries(rendered).map(([key, value]) => [key, withValuesObjects(value, parsed?.[key])]),
  );
}

test.each(files(false))('%s, which the API server rejected, is refused', (file) => {
  const { entry, errors } = LOADED.get(file)!;
  expect(errors.filter((error) => error.includes(`${file}:`)).length).toBeGreaterThanOrEqual(entry.documents.length);
});

test.each(files(true))('%s renders what kubectl parsed, or breaks a confirmed rule', (file) => {
  const { entry, included, errors } = LOADED.get(file)!;
  expect(errors.filter((error) => !(ruleOf(error) in CONFIRMED))).toEqual([]);
  const constructs = {
    Application: included.applications,
    AppProject: included.projects,
    ApplicationSet: included.applicationSets,
  };
  for (const [kind, made] of Object.entries(constructs)) {
    const parsed = entry.documents.filter((document) => document.kind === kind).map(({ object }) => object);
    expect(made.map((object, index) => comparable(withValuesObjects(object.toManifest(), parsed[index])))).toEqual(
      parsed.map(comparable),
    );
  }
});

afterAll(() => {
  const accepted = files(true).map((file) => LOADED.get(file)!);
  const tally = (rules: string[]) =>
    [...new Set(rules)]
      .sort()
      .map((rule) => `  ${rule}: ${rules.filter((other) => other === rule).length}\n`)
      .join('');
  const refused = accepted.flatMap(({ errors }) => [...new Set(errors.map(ruleOf))]);
  process.stdout.write(`Of ${accepted.length} accepted files, refused:\n${tally(refused)}`);
  process.stdout.write(`Warnings:\n${tally(accepted.flatMap(({ warnings }) => warnings.map(ruleOf)))}`);
});
