// The wait that the providers do by themselves. Argo CD's status does not say which version of the spec it is about,
// but `comparedTo` repeats the source that was compared, name included. So a hash of the spec goes into a source's
// name, and the wait is for that name.
import { isAutomated, sourcesOf } from '../../argocd/application';
import { atLeast } from '../../argocd/version';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';
import { evaluate, text } from '../../values/operations';
import { formatPointer, startsWith } from '../../values/pointer';
import { Manifest, Path, Value, valueAt } from '../../values/value';
import { Settings, WaitField } from '../backends/backend';
import { sourceNameHash } from '../workarounds/wait-hashes';

const USE_WATCHER = 'set waitOptions.failFast to true, which needs no hash';

/** The manifest with its stamp and the fields to wait for, or the reason why no stamp can be placed. */
export function stampForWait(
  manifest: Manifest,
  settings: Settings,
): { manifest: Manifest; waitFor?: WaitField[]; findings: Finding[] } {
  const { spec } = manifest;
  const place = placeForStamp(spec, settings);
  if (!Array.isArray(place)) return { manifest, findings: place ? [place as Finding] : [] };

  const stamped = sourceNameHash.apply(manifest, place);
  const stamp = valueAt(stamped.spec, [...place, 'name'])!;
  const { health, requireOperation = isAutomated(spec) } = settings.wait!;
  return {
    manifest: stamped,
    waitFor: [
      isOneOf(['status', 'sync', 'comparedTo', ...place, 'name'], [stamp]),
      isOneOf(['status', 'sync', 'status'], ['Synced']),
      isOneOf(['status', 'health', 'status'], health),
      ...(requireOperation ? [isOneOf(['status', 'operationState', 'phase'], ['Succeeded'])] : []),
    ],
    findings: [],
  };
}

/** The path of the first source that can take a name. Nothing, if there is no source, which the checks report. */
function placeForStamp(spec: Value, { version, ignoreChanges }: Settings): Path | Finding | undefined {
  const impossible = (problem: string, fix: string): Finding => ({
    rule: CONSTRUCT_RULES.waitImpossible,
    path: ['wait'],
    problem: `needs to write a hash into the name of a source, but ${problem}`,
    fix,
  });
  if (valueAt(spec, ['sourceHydrator'])) return impossible("a sourceHydrator's source has no name", USE_WATCHER);
  if (version && !atLeast(version, '2.14')) {
    return impossible(
      `sources have names only from Argo CD 2.14, and this is ${version}`,
      `upgrade Argo CD, or ${USE_WATCHER}`,
    );
  }
  const sources = sourcesOf(spec);
  if (sources.length === 0) {
    return (valueAt(spec, ['source']) ?? valueAt(spec, ['sources']))
      ? impossible('the sources are not known at synth', USE_WATCHER)
      : undefined;
  }
  const unnamed = sources.filter(({ source }) => source.name === undefined);
  if (unnamed.length === 0) {
    return impossible('every source has a name already', `leave one source without a name, or ${USE_WATCHER}`);
  }

  const ignoring = (path: Path): Path | undefined =>
    ignoreChanges.find((ignored) => startsWith(['spec', ...path, 'name'], ignored));
  return (
    unnamed.find(({ path }) => !ignoring(path))?.path ??
    impossible(
      `ignoreChanges leaves ${formatPointer(ignoring(unnamed[0].path)!)} to others`,
      'point ignoreChanges at the fields inside the source',
    )
  );
}

/** A text that Terraform computes is not escaped, so it must be free of pattern syntax. */
function isOneOf(path: Path, texts: Value[]): WaitField {
  const escaped = texts.map((item) => (typeof item === 'string' ? item.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : item));
  return {
    path,
    pattern: evaluate(text('^(', ...escaped.flatMap((item, index) => (index ? ['|', item] : [item])), ')$')),
  };
}
