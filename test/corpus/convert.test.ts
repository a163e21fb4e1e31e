import { ENTRIES, fileOf, isAccepted } from './corpus';
import { loadPath } from '../../src/argocd/documents/load';
import { codeOf, meaningOfCode, meaningOfInclude, typeErrors } from '../cli/convert/support';

const LOADED = ENTRIES.map((entry) => ({ entry, path: fileOf(entry), loaded: loadPath(fileOf(entry)) })).filter(
  ({ loaded }) => loaded.objects.length > 0,
);
const CODES = LOADED.map(({ loaded }) => codeOf(loaded));

// An include makes no manifest of an object with a fatal finding, such as a number where text belongs.
const isComparable = ({ objects }: ReturnType<typeof loadPath>) =>
  objects.every(({ findings }) => !findings.some(({ rule }) => rule.fatal));

test.each(LOADED.map(({ entry }, index) => [entry.file, index] as const))(
  'the code for %s means what the YAML means',
  (_, index) => {
    const { path, loaded } = LOADED[index];
    const manifests = meaningOfCode(CODES[index]);
    expect(manifests.map(({ metadata }) => metadata.name)).toEqual(loaded.objects.map(({ name }) => name));
    if (isComparable(loaded)) expect(manifests).toEqual(meaningOfInclude({ path }));
    else expect(CODES[index]).toContain('// FIXME ');
  },
);

test('all of the code type-checks', () => {
  expect(typeErrors(CODES)).toEqual([]);
});

// In a file that the API server rejects, an override is how the mistake is kept.
test('at most 5% of the objects that the API server accepts need an override', () => {
  const accepted = LOADED.flatMap(({ entry }, index) => (isAccepted(entry) ? CODES[index] : [])).join('');
  const [objects, overridden] = [/^ {4}(?:const \w+ = )?new Argo/gm, /^ {4}const \w+ = new Argo/gm].map(
    (line) => accepted.match(line)!.length,
  );
  process.stdout.write(`${overridden} of ${objects} converted objects have an override.\n`);
  expect(overridden / objects).toBeLessThanOrEqual(0.05);
});
