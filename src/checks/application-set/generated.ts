// Fills a set's rows into its templates, and checks each result as the application that it is.
import { forRow } from './for-row';
import { checkPlaceholderProblem } from './parameters';
import { checkFilledPatch, PATCH_PATH, readPatch } from './patch';
import { checkRowText } from './row-text';
import { SET_RULES } from './rules';
import {
  applicationOf,
  checkAsApplication,
  emptyProject,
  isTemplate,
  mayBeSecret,
  originInSet,
  originOf,
  maskPatchedFields,
  Template,
} from './template';
import { TemplateFiller, FilledText, PlaceholderProblem } from '../../argocd/application-set/fill';
import { TemplateWithRows, templatesWithRows } from '../../argocd/application-set/known-rows';
import { applyTemplatePatch } from '../../argocd/application-set/patch';
import { Row } from '../../argocd/application-set/row';
import { prune } from '../../argocd/zero-values';
import { formatPath } from '../../values/pointer';
import { sizeOf } from '../../values/size';
import { contains, identity, isTree, Opaque, Path, Tree, Value, valueAt } from '../../values/value';
import { Finding, Subject } from '../rule';

/** Rows are filled in until the applications of a template hold this many bytes. */
const MAX_CHECKED_BYTES = 1_000_000;

/** How many different findings one rule reports for one field. */
const MAX_PER_FIELD = 10;

/** One row filled into a template and into the set's patch. */
interface FilledRow {
  readonly row: Row;
  readonly template: Value;
  readonly patch: Value;
  /** With their paths in the set. */
  readonly texts: FilledText[];
}

interface RowFinding {
  readonly row: Row;
  readonly found: Finding;
}

/** `reported` has what is wrong with the templates whatever the rows are, which is not said again for each row. */
export function checkGeneratedApplications(subject: Subject, reported: Finding[]): Finding[] {
  const { spec } = subject.manifest;
  if (valueAt(spec, ['goTemplate']) instanceof Opaque) return [];
  const filler = new TemplateFiller(spec);
  const maskPatched = maskPatchedFields(spec);
  const known = new Set(reported.map(fieldKey));

  const all = templatesWithRows(spec).flatMap((template) => {
    const filledRows = fillRows(template, valueAt(subject.manifest, PATCH_PATH) ?? '', filler);
    return [
      ...checkPlaceholderProblems(filledRows, template.rows, filler),
      ...filledRows.flatMap((filled) => {
        const inText = filled.texts.flatMap((text) => checkRowText(text, filler.goTemplate));
        // Text that the row has broken would only be reported twice.
        const broken = new Set(inText.map(({ path }) => formatPath(path)));
        const inApplication = checkApplication(filled, template, subject, maskPatched).filter(
          ({ path }) => !broken.has(formatPath(path)),
        );
        return [...inText, ...inApplication].map((found) => ({ row: filled.row, found }));
      }),
    ];
  });
  const isNew = ({ found }: RowFinding): boolean =>
    !known.has(fieldKey(found)) && !known.has(fieldKey({ ...found, rule: SET_RULES.syntax }));
  return summarize(all.filter(isNew));
}

function fillRows({ template, generator, rows }: TemplateWithRows, patch: Value, filler: TemplateFiller): FilledRow[] {
  if (template === undefined) return [];
  const filledRows: FilledRow[] = [];
  let bytes = 0;
  for (const row of rows) {
    if (bytes > MAX_CHECKED_BYTES) break;
    const [inTemplate, inPatch] = [filler.fill(template, row), filler.fill(patch, row)];
    const texts = [
      ...inTemplate.texts.map(({ path, pieces }) => ({ path: originOf(path, generator), pieces })),
      ...inPatch.texts.map(({ pieces }) => ({ path: PATCH_PATH, pieces })),
    ];
    filledRows.push({ row, template: inTemplate.value, patch: inPatch.value, texts });
    bytes += Math.max(sizeOf([template, patch]), sizeOf([inTemplate.value, inPatch.value]));
  }
  return filledRows;
}

/** Each placeholder is checked once, since that looks at all the rows. */
function checkPlaceholderProblems(filledRows: FilledRow[], rows: Row[], filler: TemplateFiller): RowFinding[] {
  const checked = new Map<string, Finding[]>();
  return filledRows.flatMap(({ row, texts }) =>
    texts.flatMap(({ path, pieces }) => {
      const problems = pieces.filter(
        (piece): piece is PlaceholderProblem => piece.kind === 'missing' || piece.kind === 'not text',
      );
      return [...new Map(problems.map((problem) => [problem.placeholder, problem])).values()].flatMap((problem) => {
        const key = `${formatPath(path)} ${problem.kind} ${problem.placeholder}`;
        if (!checked.has(key)) checked.set(key, checkPlaceholderProblem(problem, path, rows, filler.goTemplate));
        return checked.get(key)!.map((found) => ({ row, found }));
      });
    }),
  );
}

function checkApplication(
  { template, patch }: FilledRow,
  { template: written, generator }: TemplateWithRows,
  subject: Subject,
  maskPatched: (template: Template) => Template,
): Finding[] {
  if (!isTemplate(template)) return [];
  const read = typeof patch === 'string' && patch !== '' ? readPatch(patch) : {};
  const patchFindings = checkFilledPatch(read, subject);
  const changes = patchFindings.length || contains(read.map, hasDirective) ? undefined : read.map;
  const patched = changes ? applyTemplatePatch(template, changes) : maskPatched(template);
  if (!isTemplate(patched)) return patchFindings;

  const application = prune(applicationOf(patched, subject.manifest));
  const findings = checkAsApplication(application, subject).map((found): Finding => {
    if (!setsField(changes, found.path)) {
      // The value of a field that is not written, such as a release's name, comes from another field.
      const isSecret = mayBeSecret(valueAt(written, found.path) ?? written);
      return { ...found, path: originInSet(found.path, generator), value: isSecret ? undefined : found.value };
    }
    return {
      ...found,
      path: PATCH_PATH,
      value: undefined,
      problem: `sets ${formatPath(found.path)}, which ${found.problem}`,
    };
  });
  if (template.spec.project === '') findings.push(emptyProject(originOf(['spec', 'project'], generator)));
  return [...patchFindings, ...findings];
}

/** A key such as `$patch` changes how the patch is merged. */
function hasDirective(value: Value): boolean {
  return isTree(value) && Object.keys(value).some((key) => key.startsWith('$'));
}

function setsField(changes: Tree | undefined, path: Path): boolean {
  const value = valueAt(changes, path);
  return value !== undefined && !isTree(value) && path[1] !== 'project';
}

/**
 * Reports each problem once, with the first row that has it. It is a warning, since we work the rows out and Argo CD
 * may differ.
 */
function summarize(all: RowFinding[]): Finding[] {
  const byField = new Map<string, Map<string, RowFinding[]>>();
  for (const item of all) {
    const groups = byField.get(fieldKey(item.found)) ?? new Map<string, RowFinding[]>();
    byField.set(fieldKey(item.found), groups);
    const key = identity([item.found.problem, item.found.value ?? null]);
    if (groups.has(key)) groups.get(key)!.push(item);
    else if (groups.size < MAX_PER_FIELD) groups.set(key, [item]);
  }
  return [...byField.values()]
    .flatMap((groups) => [...groups.values()])
    .map(([{ row, found }, ...others]) => {
      if (found.rule === SET_RULES.parameter || found.rule === SET_RULES.goOff) return found;
      const rule = found.rule.level === 'error' ? SET_RULES.generated : found.rule;
      return { ...found, rule, problem: forRow(row, others.length) + found.problem };
    });
}

function fieldKey({ rule, path }: Finding): string {
  return `${rule.id} ${formatPath(path)}`;
}
