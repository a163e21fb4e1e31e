// Gives a name to each URL, retry and sync policy that the declarations repeat.
import { childrenOf, Code, Constant, Declaration, mapChildren, Struct } from './model';
import { capitalise, identifier, Variables } from './names';
import { LOCAL_CLUSTER } from '../../argocd/application';

/** An expression, and the prop that it is the value or an item of. */
interface Use {
  readonly code: Code;
  readonly prop: string;
}

/** One sort of value that gets a constant if it repeats. */
interface Sort {
  matches(use: Use): boolean;
  /** A new name for each of these values, of which the most used is first. */
  names(values: Use[], variables: Variables): string[];
}

const REPOSITORY_PROPS = ['repoUrl', 'sourceRepos'];
/** Parts of a URL that do not tell one repository or cluster from another. */
const GENERIC_PART = /^(?:www|api|git|_git|helm|charts?|helm-charts|stable|repo|registry(?:-1)?|\*|\d+)?$/;
const MAX_DIFFERENCES_IN_NAME = 3;

/** From the outside in, so that a retry which only one named policy has stays in that policy. */
const SORTS: Sort[] = [
  structs('syncPolicy', (policy, all) =>
    all.length === 1 ? 'syncPolicy' : policy.entries.some(([prop]) => prop === 'automated') ? 'autoSync' : 'manualSync',
  ),
  structs('retry', () => 'retry'),
  { matches: isUrl, names: (urls, variables) => urls.map((url) => nameOfUrl(url, variables)) },
];

/** The constants come in an order in which each uses only those before it. */
export function withConstants(
  declarations: Declaration[],
  variables: Variables,
): { constants: Constant[]; declarations: Declaration[] } {
  let program = { constants: [] as Constant[], declarations };
  for (const sort of SORTS) {
    const roots = [
      ...program.constants.map(({ value }) => value),
      ...program.declarations.flatMap((one) => [...one.variables.map(({ value }) => value), one.props]),
    ];
    const values = repeated(roots.flatMap((root) => usesIn(root, '')).filter(sort.matches));
    const names = sort.names(values, variables);
    const added = new Map<string, Constant>(
      values.map(({ code }, index) => [JSON.stringify(code), { kind: 'constant', name: names[index], value: code }]),
    );
    const replace = (code: Code, prop = ''): Code =>
      (sort.matches({ code, prop }) && added.get(JSON.stringify(code))) ||
      mapChildren(code, (child, key) => replace(child, key ?? prop));
    program = {
      constants: [...added.values(), ...program.constants.map((one) => ({ ...one, value: replace(one.value) }))],
      declarations: program.declarations.map((one) => ({
        ...one,
        variables: one.variables.map((variable) => ({ ...variable, value: replace(variable.value) })),
        props: replace(one.props) as Struct,
      })),
    };
  }
  return program;
}

/** An expression and all that are inside it. */
function usesIn(code: Code, prop: string): Use[] {
  return [{ code, prop }, ...childrenOf(code).flatMap(([key, child]) => usesIn(child, key ?? prop))];
}

/** One use of each value that has several, the most used first. */
function repeated(uses: Use[]): Use[] {
  const counts = new Map<string, { use: Use; count: number }>();
  for (const use of uses) {
    const key = JSON.stringify(use.code);
    if (!counts.has(key)) counts.set(key, { use, count: 0 });
    counts.get(key)!.count++;
  }
  return [...counts.values()]
    .filter(({ count }) => count > 1)
    .sort((a, b) => b.count - a.count)
    .map(({ use }) => use);
}

/** Of the values with one base name, the most used has that name, and the others say how they differ from it. */
function structs(name: string, baseName: (value: Struct, all: Use[]) => string): Sort {
  return {
    matches: ({ code, prop }) => prop === name && code.kind === 'struct',
    names: (values, variables) => {
      const usual = new Map<string, Struct>();
      return values.map(({ code }) => {
        const base = baseName(code as Struct, values);
        if (!usual.has(base)) usual.set(base, code as Struct);
        const words = differences(code as Struct, usual.get(base)!).slice(0, MAX_DIFFERENCES_IN_NAME);
        return variables.firstFree([base, ...words.map((_, index) => base + words.slice(0, index + 1).join(''))]);
      });
    },
  };
}

/** Such as `WithReplace`, `WithoutPrune` and `WithOtherLimit`. */
function differences(struct: Struct, usual: Struct): string[] {
  const [own, other] = [new Map(struct.entries), new Map(usual.entries)];
  return [...new Set([...own.keys(), ...other.keys()])].flatMap((prop) => {
    const [value, usualValue] = [own.get(prop), other.get(prop)];
    if (JSON.stringify(value) === JSON.stringify(usualValue)) return [];
    if (value?.kind === 'struct' && usualValue?.kind === 'struct') return differences(value, usualValue);
    const isOff = !value || (value.kind === 'scalar' && value.value === false);
    return [`${isOff ? 'Without' : usualValue ? 'WithOther' : 'With'}${capitalise(prop)}`];
  });
}

/** A repository may have no scheme, as in `git@github.com:acme/apps.git` and `ghcr.io/acme/charts`. */
function isUrl({ code, prop }: Use): boolean {
  if (code.kind !== 'scalar' || typeof code.value !== 'string' || /\s|\{\{/.test(code.value)) return false;
  return /^[a-z]+:\/\//.test(code.value) || (REPOSITORY_PROPS.includes(prop) && code.value.includes('.'));
}

/** Such as `appsRepo`, from the end of the path or else from the host. A user or a query never gets into a name. */
function nameOfUrl({ code, prop }: Use, variables: Variables): string {
  const url = code.kind === 'scalar' ? String(code.value) : '';
  if (url === LOCAL_CLUSTER.server) return variables.name('local', 'cluster');
  const [host, ...path] = url.replace(/^.*@|^[a-z]+:\/\/|(?:\.git)?\/?(?:[?#].*)?$/g, '').split(/[/:]/);
  const [best = '', next = ''] = [...path.reverse(), ...host.split('.')].filter((part) => !GENERIC_PART.test(part));
  const suffix = REPOSITORY_PROPS.includes(prop) ? 'repo' : prop === 'server' ? 'cluster' : 'url';
  return variables.firstFree([best, `${next} ${best}`].map((text) => identifier(text, suffix)));
}
