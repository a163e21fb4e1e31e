// The rule `value-has-no-effect`: a Helm value that its chart does not know, and renders the same without.
import { isInline, placeOf } from './given';
import { namesBeside, nearestKey } from './nearest-key';
import { withoutEffect } from './proof';
import { Candidate, CandidateSearch } from './search';
import { RENDERED_RULES } from '../../../checks/rendered';
import { formatPath } from '../../../values/pointer';
import { nodeAt } from '../../../yaml/node';
import { Judge, Judgement, RenderedApplication, Surroundings } from '../judge';

const MAX_LISTED = 6;

const searches = new WeakMap<Surroundings, CandidateSearch>();

export const judgeValues: Judge = async (application, surroundings) => {
  if (!searches.has(surroundings)) searches.set(surroundings, new CandidateSearch(surroundings));
  const search = searches.get(surroundings)!;
  const { entry, prepared, resources } = application;
  const dead = await withoutEffect(search.candidatesOf(application), prepared, resources).catch((): Candidate[] => {
    // The reason may quote a value.
    surroundings.note(`the Helm values of ${entry.label} were not checked: it could not be rendered again`);
    return [];
  });
  return dead.map((candidate) => toFinding(candidate, application));
};

function toFinding(candidate: Candidate, { entry }: RenderedApplication): Judgement {
  const { build, layer, chart, isLost } = candidate;
  const key = candidate.key.map(withoutValue);
  const effect = isLost ? 'has lost its effect' : 'has no effect';
  const place = placeOf(entry.manifest, build, layer, isInline(layer) ? key : candidate.key);
  const { source } = place;
  const subject = source ? `has a value in ${source.checkout.nameOf(source.file)} that ${effect}` : effect;
  const verb = isLost ? 'no longer reads' : 'does not read';
  return {
    rule: RENDERED_RULES.deadValue,
    ...place,
    problem: `${subject}: the chart ${JSON.stringify(chart.chartName)} ${verb} ${formatPath(key)}`,
    fix: fixFor(candidate),
  };
}

function fixFor({ chart, key, value, layer }: Candidate): string {
  const nearest = nearestKey(chart.root, key, value, (other) => nodeAt(layer.root, ...other) !== undefined);
  if (nearest) {
    return `did you mean ${formatPath(nearest)}${nearest.join('.') === key.join('.') ? ', as nested keys' : ''}?`;
  }
  const names = namesBeside(chart.root, key);
  return names.length > 0 && names.length <= MAX_LISTED
    ? `remove it, or use a key that the chart reads there: ${names.join(', ')}`
    : "remove it, or look up its name in the chart's values.yaml";
}

/** A slip such as `{ password:hunter2 }` makes a value part of its key. */
function withoutValue(name: string): string {
  return name.replace(/([:=\s])[^]+/, '$1...');
}
