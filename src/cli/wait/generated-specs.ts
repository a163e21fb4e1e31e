// Whether a set's applications have the spec that its template gives. Under a policy such as `create-only` they keep
// their old one, and nothing in the set's status says so.
import { DEPLOYED_FIELDS, differences, PartlyKnownText } from './differences';
import { fieldName, summarize } from './messages';
import { Verdict } from './verdict';
import { Piece, TemplateFiller } from '../../argocd/application-set/fill';
import { templatesWithRows } from '../../argocd/application-set/known-rows';
import { fieldsPatchMaySet } from '../../argocd/application-set/patch';
import { Row } from '../../argocd/application-set/row';
import { Application, ApplicationSet } from '../../argocd/types.generated';
import { parsePointer, startsWith, withValue } from '../../values/pointer';
import { isTree, Opaque, Path, Tree, Value, valueAt } from '../../values/value';

const NAME = ['metadata', 'name'];

/** The applications that a set may generate, as far as they are known without Git, a cluster or a service. */
export class GeneratedSpecs {
  private readonly byName = new Map<string, Tree>();
  /** Those whose name is not wholly known. */
  private readonly others: Tree[] = [];
  private readonly fields: string[];

  constructor(public readonly set: ApplicationSet) {
    const filler = new TemplateFiller(set.spec);
    const mayPatch = fieldsPatchMaySet(set.spec);
    this.fields = DEPLOYED_FIELDS.filter((field) => !mayPatch('spec', field));
    if (mayPatch('metadata', 'name')) return;
    for (const { template, rows } of templatesWithRows(set.spec)) {
      for (const row of rows) {
        const filled = fill(filler, template ?? {}, row);
        const name = valueAt(filled, NAME);
        if (row.certain && typeof name === 'string') this.byName.set(name, filled);
        else this.others.push(filled);
      }
    }
  }

  /** The applications that the set certainly generates. */
  public get names(): string[] {
    return [...this.byName.keys()];
  }

  /** The verdict on an application that the set's controller has not updated, else nothing. */
  public judge(application: Application, sensitive: boolean): Verdict | undefined {
    const name = application.metadata.name!;
    const candidates = this.byName.has(name)
      ? [this.byName.get(name)!]
      : this.others.filter((other) => differences(valueAt(other, NAME), name, NAME).length === 0);
    const outdated = candidates.map((candidate) => this.outdatedFields(candidate, application));
    if (outdated.length === 0 || outdated.some((paths) => paths.length === 0)) return undefined;

    const fields = summarize([...new Set(outdated[0].map((path) => fieldName(path, sensitive)))]);
    const policy = this.set.spec.syncPolicy?.applicationsSync;
    return {
      state: 'failing',
      reason: `it was not updated: it differs from the set's template in ${fields}`,
      advice:
        policy === 'create-only' || policy === 'create-delete'
          ? `Under ${policy}, a set updates no application. Allow updates, make the change by hand, or turn wait off.`
          : 'The --policy of the ApplicationSet controller may forbid updates.',
    };
  }

  private outdatedFields(expected: Tree, application: Application): Path[] {
    const rules = (this.set.spec.ignoreApplicationDifferences ?? []).filter(
      ({ name }) => !name || name === application.metadata.name,
    );
    // Only jq could say which fields such an expression leaves to others.
    const ignored = rules.flatMap(({ jsonPointers = [], jqPathExpressions = [] }) => [
      ...jsonPointers.map((pointer) => parsePointer(pointer) ?? []),
      ...jqPathExpressions.map((expression) => /^(\.\w+)*/.exec(expression.trim())![0].split('.').slice(1)),
    ]);
    return this.fields
      .flatMap((field) =>
        differences(valueAt(expected, ['spec', field]), valueAt(application.spec, [field]), ['spec', field]),
      )
      .map(({ path }) => path)
      .filter((path) => !ignored.some((prefix) => startsWith(path, prefix) || startsWith(prefix, path)));
  }
}

/** The template with a row filled in. A text that has an unknown placeholder keeps the parts around it. */
function fill(filler: TemplateFiller, template: Value, row: Row): Tree {
  const { value, texts } = filler.fill(template, row);
  if (!isTree(value)) return {};
  return texts
    .filter(({ path }) => valueAt(value, path) instanceof Opaque)
    .reduce((result, { path, pieces }) => withValue(result, path, new PartlyKnownText(knownParts(pieces))), value);
}

function knownParts(pieces: Piece[]): string[] {
  const parts = [''];
  for (const piece of pieces) {
    if ('text' in piece) parts[parts.length - 1] += piece.text;
    else parts.push('');
  }
  return parts;
}
