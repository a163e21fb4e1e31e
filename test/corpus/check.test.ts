// `check` on each real-world file, against what an API server said of it.
import * as fs from 'node:fs';
import { ENTRIES, fileOf, isAccepted } from './corpus';
import { PreviewFolder } from '../support/preview';

const SCHEMA_RULES = ['unknown-field', 'missing-field', 'invalid-choice', 'too-long', 'yaml-syntax', 'unquoted-text'];

const preview = new PreviewFolder();
let findings: any[];
const findingsIn = (entry: (typeof ENTRIES)[number]) => findings.filter(({ file }) => file === fileOf(entry));

beforeAll(async () => {
  const { json } = await preview.run(['check', process.env.ARGOCD_CORPUS_DIR!, '--no-render', '--format=json']);
  findings = json().findings;
});
afterAll(() => fs.rmSync(preview.folder, { recursive: true, force: true }));

test('a file that the API server refuses has an error, or is named as a template or a patch', () => {
  const isCaught = ({ level, kind }: any) => level === 'error' || kind === 'File';
  const missed = ENTRIES.filter((entry) => !isAccepted(entry) && !findingsIn(entry).some(isCaught));
  expect(missed.map(({ file }) => file)).toEqual([]);
});

test('a file that it takes breaks no rule about the schema', () => {
  const accepted = ENTRIES.filter(isAccepted).flatMap(findingsIn);
  expect(accepted.filter(({ ruleId }) => SCHEMA_RULES.includes(ruleId))).toEqual([]);
});

test('each finding has a file and a line, and none speaks of Terraform or of constructs outside an aside', () => {
  expect(findings.length).toBeGreaterThan(0);
  const isForCode = ({ message }: any) =>
    /Terraform('s| [a-z])|(?<!-)\b(plan|props?|stack|addOverride)\b(?![-")])/.test(message);
  expect(findings.filter((one) => !one.file || !one.line || isForCode(one))).toEqual([]);
});
