// YAML that an object holds as text: Helm values, and a set's `templatePatch`.
import { Mistake } from './helpers';
import { isTree, Tree } from '../values/value';
import { parseYaml } from '../yaml/values';

export interface YamlMap {
  /** The first document, if it is a map. */
  readonly map?: Tree;
  /** Why Helm and Argo CD certainly refuse the text. It quotes none of it. */
  readonly mistake?: Mistake;
}

/** Reads text that must be a map or empty. `fix` says how to write such a map. */
export function readYamlMap(text: string, fix: string): YamlMap {
  const {
    documents: [first = {}],
    error,
    errorLine,
    invalid,
  } = parseYaml(text);
  if (!error) return isTree(first) ? { map: first } : { mistake: ['must be a YAML map', fix] };
  if (!invalid) return {};
  const reason = error.problem.replace(/^this is not valid YAML: /, '');
  return { mistake: [`is not valid YAML${errorLine ? ` in its line ${errorLine}` : ''}: ${reason}`, error.fix] };
}
