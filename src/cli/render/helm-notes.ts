// Why Helm may have given other resources here than it does in Argo CD.
import { InputPath } from './files';
import type { Settings } from './session';
import { Capabilities } from './sources/capabilities';
import { readChartFiles } from './sources/chart-files';
import { BUILT_IN_KINDS } from '../../argocd/built-in-kinds';
import { atLeast, Version } from '../../argocd/version';
import { Declared } from '../input/declared';
import { Memo } from '../io/memo';
import { Tools } from '../io/tools';

const FIRST_WITH_HELM_4: Version = '3.5';

const BUILT_IN_GROUPS = new Set(BUILT_IN_KINDS.map(({ group }) => group));

/** Charts ask through `.Capabilities.APIVersions`, or through a helper that is named after it. */
const ASKS_ABOUT_APIS = /capabilities\.apiVersions/i;
/** Such as `"monitoring.coreos.com/v1"`, with or without a kind. */
const QUOTED_API = /["`](([a-z\d-]+(?:\.[a-z\d-]+)+)\/v\d\w*(?:\/\w+)?)["`]/g;

/** Collects what there is to say about the charts that one run renders. */
export class HelmNotes {
  private readonly askedByChart = new Memo<string[]>();
  /** For each custom API that Helm was not given, the applications whose charts ask about it. */
  private readonly missingApis = new Map<string, Set<string>>();
  private hasRendered = false;

  constructor(private readonly tools: Tools) {}

  /** `own` are the fields of the source's `helm` or `kustomize` block; `cluster` is what is known of the cluster. */
  public record(
    application: string,
    charts: InputPath[],
    own: Capabilities | undefined,
    cluster: Partial<Settings>,
  ): void {
    this.hasRendered = true;
    // Argo CD then gives Helm the same list.
    if (own?.apiVersions?.length || cluster.servedKinds) return;
    const asked = charts.flatMap((chart) => this.askedByChart.get([chart.path], () => customApisIn(chart)));
    for (const api of asked.filter((one) => !cluster.apiVersions?.includes(one))) {
      this.missingApis.set(api, (this.missingApis.get(api) ?? new Set<string>()).add(application));
    }
  }

  /** The lines to print, given the objects that were rendered. */
  public async lines(objects: Declared[]): Promise<string[]> {
    const versions = [...new Set(objects.flatMap(({ argoCdVersion }) => argoCdVersion ?? []))];
    return [...(await this.versionLines(versions)), ...this.apiLines()];
  }

  private apiLines(): string[] {
    return [...this.missingApis.keys()].sort().map((api) => {
      const [first, ...others] = [...this.missingApis.get(api)!].sort();
      const askers = others.length
        ? `the charts of ${first} and ${others.length} more ask`
        : `the chart of ${first} asks`;
      return `${askers} about an API that was not given; if the cluster has it, pass --api-versions ${api}`;
    });
  }

  private async versionLines(argoCdVersions: Version[]): Promise<string[]> {
    if (!this.hasRendered || argoCdVersions.length === 0) return [];
    const [, major] = /^v?(\d+)\./.exec(await this.tools.run('helm', ['version', '--short'])) ?? [];
    return argoCdVersions.flatMap((version) => {
      const theirs = atLeast(version, FIRST_WITH_HELM_4) ? '4' : '3';
      return major && major !== theirs
        ? `charts were rendered with Helm ${major}, but Argo CD ${version} has Helm ${theirs}, and some come out differently; put Helm ${theirs} first on PATH`
        : [];
    });
  }
}

/** It reads the templates and does not run them, so it misses a name that a template computes. */
function customApisIn({ checkout, path }: InputPath): string[] {
  const actions = readChartFiles(checkout, checkout.filesAt(path), (name) => /(^|\/)templates\//.test(name))
    .flatMap(([, text]) => text.split('{{').slice(1))
    .map((text) => text.split('}}')[0]);
  return actions
    .filter((action) => ASKS_ABOUT_APIS.test(action) && !/^-?\s*\/\*/.test(action))
    .flatMap((action) => [...action.matchAll(QUOTED_API)])
    .filter(([, , group]) => !BUILT_IN_GROUPS.has(group))
    .map(([, api]) => api);
}
