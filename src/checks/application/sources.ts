// Which of an application's sources Argo CD uses, and with which tool.
import { checkDirectory } from './directory';
import { checkHelm } from './helm';
import { checkKustomize } from './kustomize';
import { checkLocation } from './location';
import { checkPlugin } from './plugin';
import { checkRefNames, siblingsOf } from './refs';
import { SourceContext } from './shared';
import { isTree, Opaque, Tree, Value } from '../../values/value';
import { below, checkEachTree, finding, repeatsIn } from '../helpers';
import { Finding, Rule, Subject } from '../rule';

export const SOURCE_RULES = {
  none: {
    id: 'no-source',
    level: 'error',
    summary: 'An application has none of `source`, `sources` and `sourceHydrator`.',
  },
  ignored: {
    id: 'ignored-source',
    level: 'warning',
    summary: 'An application has two of `source`, `sources` and `sourceHydrator`, so one is ignored.',
  },
  sameName: {
    id: 'duplicate-source-name',
    level: 'warning',
    summary: "Two sources have one name, so Argo CD's UI and CLI refuse to edit the application.",
  },
  tools: {
    id: 'several-tools',
    level: 'error',
    summary: 'A source has two of `helm`, `kustomize`, `directory` and `plugin`.',
  },
  wrongTool: {
    id: 'chart-with-other-tool',
    level: 'warning',
    summary: 'A chart has `kustomize` or `directory` options, so Helm does not render it.',
  },
  unusedTool: {
    id: 'tool-without-path',
    level: 'warning',
    summary: "A source that is only a `ref` has a tool's options, which are never used.",
  },
} satisfies Record<string, Rule>;

/** The fields that can name sources, in the order in which they win. */
const SOURCE_FIELDS = ['sourceHydrator', 'sources', 'source'];
const TOOLS = ['helm', 'kustomize', 'directory', 'plugin'];

/** Argo CD removes a `kustomize` block that has only these from a single `source`. */
const KUSTOMIZE_FLAGS = [
  'forceCommonLabels',
  'forceCommonAnnotations',
  'commonAnnotationsEnvsubst',
  'labelWithoutSelector',
  'labelIncludeTemplates',
];

export function checkSources(subject: Subject): Finding[] {
  const { spec } = subject.manifest;
  if (!isTree(spec)) return [];
  const [field, ...losers] = SOURCE_FIELDS.filter((name) => spec[name] !== undefined);
  if (!field) {
    return [
      finding(
        SOURCE_RULES.none,
        ['spec'],
        undefined,
        'has no source',
        'give one of source, sources and sourceHydrator',
      ),
    ];
  }
  if (spec[field] instanceof Opaque) return [];
  const ignored = losers
    .filter((loser) => !(spec[loser] instanceof Opaque))
    .map((loser) =>
      finding(SOURCE_RULES.ignored, ['spec', loser], undefined, `is ignored beside ${field}`, 'keep one of them'),
    );
  return [...ignored, ...below(['spec', field], checkSourceField(field, spec[field], subject))];
}

function checkSourceField(field: string, value: Value, subject: Subject): Finding[] {
  if (field === 'sources') return Array.isArray(value) ? checkSourceList(value, subject) : [];
  if (!isTree(value)) return [];
  if (field === 'source') return checkSource({ subject, source: value }, true);
  return isTree(value.drySource) ? below(['drySource'], checkSource({ subject, source: value.drySource }, false)) : [];
}

function checkSourceList(sources: Value[], subject: Subject): Finding[] {
  const siblings = siblingsOf(sources, subject);
  const problem = "is another source's too, so Argo CD's UI and CLI refuse every edit";
  return [
    ...repeatsIn(sources, 'name').map(([name, index]) =>
      finding(SOURCE_RULES.sameName, [index, 'name'], name, problem, 'give each its own name'),
    ),
    ...(siblings.refsWork ? checkRefNames(sources) : []),
    ...checkEachTree(sources, (source, index) => below([index], checkSource({ subject, source, siblings }, false))),
  ];
}

function checkSource(context: SourceContext, isSingle: boolean): Finding[] {
  const { source, siblings } = context;
  const tools = TOOLS.filter(
    (tool) => isTree(source[tool]) && !(isSingle && tool === 'kustomize' && hasOnlyFlags(source[tool])),
  );
  const findings = checkLocation(context);
  if (siblings && source.ref !== undefined && source.path === undefined && source.chart === undefined) {
    const [problem, fix] = [
      'is never used, since the source has no path or chart',
      'move it to the source that deploys, or give a path',
    ];
    return [...findings, ...tools.map((tool) => finding(SOURCE_RULES.unusedTool, [tool], undefined, problem, fix))];
  }
  if (tools.length > 1) {
    findings.push(
      finding(
        SOURCE_RULES.tools,
        [],
        undefined,
        `has options for ${tools.join(' and ')}`,
        'keep the options of one tool',
      ),
    );
  } else if (typeof source.chart === 'string' && (tools[0] === 'kustomize' || tools[0] === 'directory')) {
    findings.push(
      finding(SOURCE_RULES.wrongTool, [tools[0]], undefined, 'keeps Helm from rendering the chart', 'remove it'),
    );
  }
  return [...findings, ...checkTools(context)];
}

function checkTools(context: SourceContext): Finding[] {
  const { source, subject } = context;
  const { kustomize, directory, plugin } = source;
  const isBareChart = typeof source.chart === 'string' && TOOLS.every((tool) => source[tool] === undefined);
  const helm = isBareChart ? {} : source.helm;
  return [
    ...(isTree(helm) ? below(['helm'], checkHelm(helm, context)) : []),
    ...(isTree(kustomize) ? below(['kustomize'], checkKustomize(kustomize, subject)) : []),
    ...(isTree(directory) ? below(['directory'], checkDirectory(directory, subject)) : []),
    ...(isTree(plugin) ? below(['plugin'], checkPlugin(plugin, subject)) : []),
  ];
}

function hasOnlyFlags(kustomize: Value): boolean {
  return Object.keys(kustomize as Tree).every((key) => KUSTOMIZE_FLAGS.includes(key));
}
