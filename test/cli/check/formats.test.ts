import { CHECK_WRITERS } from '../../../src/cli/check/formats';
import { ReportedFinding, toCheckReport } from '../../../src/cli/check/report';
import { application, chart, describePreview, LOCAL_URL } from '../../support/preview';

const finding = (fields: Partial<ReportedFinding> = {}): ReportedFinding => ({
  ruleId: 'unknown-field',
  level: 'error',
  kind: 'Application',
  name: 'web',
  label: 'web',
  field: 'spec.sorce',
  message: "'spec.sorce' is not a known field",
  file: 'apps/web.yaml',
  line: 7,
  ...fields,
});
const reportOf = (findings: ReportedFinding[], reason?: string) =>
  toCheckReport(
    { objects: 2, rendered: 1 },
    findings,
    reason ? [{ kind: 'Application', name: 'db', label: 'db', status: 'failed', reason }] : [],
  );

const AWKWARD = '100% `x` @team <img src=x>\n::error::injected\x1b[2J';

beforeEach(() => void delete process.env.GITHUB_WORKSPACE);

test('text has a line for each finding, and one for the applications of a set that share it', () => {
  const ofSet = (label: string) => finding({ label, parent: 'ApplicationSet all', level: 'warning', line: 3 });
  expect(CHECK_WRITERS.text(reportOf([finding(), ofSet('a'), ofSet('b')], 'no chart'))).toBe(
    `? Application db failed to render
    no chart

apps/web.yaml:3: warning: Applications a, b, from ApplicationSet all: 'spec.sorce' is not a known field [unknown-field]
apps/web.yaml:7: error: Application web: 'spec.sorce' is not a known field [unknown-field]

1 error and 2 warnings in 2 objects; 1 application rendered, 1 failed to render.
`,
  );
});

test('text cannot act on a terminal', () => {
  expect(CHECK_WRITERS.text(reportOf([finding({ message: AWKWARD })]))).toContain('\\n::error::injected\\u001b[2J');
});

test('an annotation is one command, whatever its text and its file are', () => {
  const report = reportOf([finding({ message: AWKWARD, file: './a,b:c%.yaml' })], 'first\n::warning::second');
  expect(CHECK_WRITERS.github(report).split('\n').slice(0, -2)).toEqual([
    '::error file=a%2Cb%3Ac%25.yaml,line=7,title=unknown-field::Application web: 100%25 `x` @team <img src=x>%0A::error::injected\\u001b[2J',
    '::error title=Application db failed to render::first%0A::warning::second',
  ]);
});

test("an annotation names its file from the workflow's workspace", () => {
  process.env.GITHUB_WORKSPACE = '/checkout';
  expect(CHECK_WRITERS.github(reportOf([finding({ file: '/checkout/apps/a.yaml' })]))).toContain(' file=apps/a.yaml,');
});

test('Markdown has every text of the user in code', () => {
  expect(CHECK_WRITERS.markdown(reportOf([finding({ message: AWKWARD, label: '*web*' })]))).toContain(
    '- **error** `unknown-field` in Application `*web*` at `apps/web.yaml:7`: `` 100% `x` @team <img src=x>\\n::error::injected\\u001b[2J ``\n',
  );
});

test('Markdown fits a comment, and keeps the errors', () => {
  const warnings = Array.from({ length: 2000 }, (_, line) => finding({ level: 'warning', line }));
  const comment = CHECK_WRITERS.markdown(reportOf([...warnings, finding({ line: 9999 })]));
  expect(comment.length).toBeLessThan(65_000);
  expect(comment).toMatch(/1 error and 2000 warnings[^]*web.yaml:9999[^]*And \d+ more/);
});

describePreview('check hides secrets', (preview) => {
  test.each(Object.keys(CHECK_WRITERS))('as %s', async (format) => {
    const secret =
      'apiVersion: v1\nkind: Secret\nmetadata: { name: a }\nstringData: { a: {{ toJson .Values.a | quote }} }';
    const repository = preview.write({
      ...chart('web', secret, { a: '' }),
      ...chart('fails', '{{ fail .Values.password }}', { password: '' }),
    });
    const folder = preview.objects(
      application('traced', { path: 'web', helm: { parameters: [{ name: 'a', value: '{"a":"hunter22"}' }] } }),
      application('fails', { path: 'fails', helm: { valuesObject: { password: 'hunter23' } } }),
      application('url', { repoURL: 'http://me:hunter24@127.0.0.1:1/a.git ', path: 'web' }),
      {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'repo', namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': 'repository' } },
        stringData: { url: LOCAL_URL, pasword: 'hunter25', insecure: 'hunter26' },
      },
    );
    const { output } = await preview.run(['check', folder, `--format=${format}`, `--repo=${LOCAL_URL}=${repository}`]);
    for (const text of ['misread-helm-parameter', 'stray-whitespace', 'secret-unknown-key', '(hidden)']) {
      expect(output).toContain(text);
    }
    expect(output).not.toContain('hunter2');
  });
});
