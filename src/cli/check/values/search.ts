// Finds the candidates of each application. One run shares it, so that each chart is read once.
import { mayHaveHeldAnchor, unknownKeys } from './candidates';
import { readChart } from './chart';
import { Layer, layersOf, layersOfWrapper } from './given';
import { KnownKeys } from './known-keys';
import { compileGlob } from '../../../argocd/glob';
import { append } from '../../../values/lists';
import { startsWith } from '../../../values/pointer';
import { contains, Value } from '../../../values/value';
import { plainValue } from '../../../yaml/node';
import { Memo } from '../../io/memo';
import { SourceBuild, ValueKey } from '../../render/application';
import { listAt, textAt } from '../../render/data';
import { InputPath } from '../../render/files';
import { Entry } from '../../render/inventory';
import { HelmInputs } from '../../render/sources/source';
import { RenderedApplication, Surroundings } from '../judge';

/** A key that its chart does not know. */
export interface Candidate extends ValueKey {
  readonly key: string[];
  readonly value: Value;
  readonly layer: Layer;
  readonly chart: KnownKeys;
  readonly isLost: boolean;
}

export class CandidateSearch {
  private readonly charts = new Memo<KnownKeys | Error>();
  private readonly wrappers = new Memo<Layer[]>();
  private readonly unknown = new Map<SourceBuild, Candidate[]>();
  /** For each values file, the keys that none of the charts which are given it knows. */
  private readonly unknownToAll = new Memo<string[][]>();
  private usersByFile?: Map<string, { application: RenderedApplication; build: SourceBuild }[]>;

  constructor(private readonly surroundings: Surroundings) {}

  /** Each key once, in the layer whose value wins. */
  public candidatesOf(application: RenderedApplication): Candidate[] {
    return application.prepared.builds.flatMap((build) => {
      const candidates = this.unknownOf(application, build).filter(
        ({ key, isLost, layer: { file, field } }) =>
          !file ||
          field[0] !== 'valueFiles' ||
          isLost ||
          (!isRowOfSet(file, application.entry) && this.unknownIn(file).some((one) => startsWith(key, one))),
      );
      return [...new Map(candidates.map((candidate) => [JSON.stringify(candidate.key), candidate])).values()];
    });
  }

  /** What the chart of a Helm source knows, or the reason why it cannot be read. */
  private chartOf(
    { context }: RenderedApplication,
    { chart, dependencies, wrapperValues }: HelmInputs,
  ): KnownKeys | Error {
    return this.charts.get(
      [chart, ...dependencies].map(({ path }) => path),
      () => {
        try {
          return new KnownKeys(readChart(chart, dependencies, context.repositories), wrapperValues !== undefined);
        } catch (error) {
          return error as Error;
        }
      },
    );
  }

  private unknownOf(application: RenderedApplication, build: SourceBuild): Candidate[] {
    if (!this.unknown.has(build)) this.unknown.set(build, this.search(application, build));
    return this.unknown.get(build)!;
  }

  private search(application: RenderedApplication, build: SourceBuild): Candidate[] {
    if (!build.helm) return [];
    const { values, wrapperValues: file } = build.helm;
    const given = layersOf(application.entry, build, values);
    if (given.length === 0 && !file) return [];
    const chart = this.chartOf(application, build.helm);
    if (chart instanceof Error) {
      this.surroundings.note(`the Helm values of ${application.entry.label} were not checked: ${chart.message}`);
      return [];
    }
    const layers = [...(file ? this.wrappers.get([file.path], () => layersOfWrapper(file, chart)) : []), ...given];
    const readByValues = chart.readBy(layers.map(({ root }) => plainValue(root)));
    const wasRead = (key: string[]): boolean => this.chartBefore(application, build)?.reads(key) ?? false;
    return layers.flatMap((layer) =>
      unknownKeys(layer.root, chart.root, readByValues, wasRead)
        .filter((one) => !layer.hasLostAnchors || !mayHaveHeldAnchor(layer.root, one))
        .map(({ key, node, isLost }) => ({ build, key, isLost, value: plainValue(node), layer, chart })),
    );
  }

  /** In a diff, the chart of a source before the change. Sources are matched by their order. */
  private chartBefore(application: RenderedApplication, build: SourceBuild): KnownKeys | undefined {
    const [before, after] = [application.preparedBefore, application.prepared].map(
      (prepared) => prepared?.builds.filter(({ helm }) => helm) ?? [],
    );
    const helm = before.length === after.length ? before[after.indexOf(build)].helm : undefined;
    const chart = helm && this.chartOf(application, helm);
    return chart instanceof Error ? undefined : chart;
  }

  private unknownIn(file: InputPath): string[][] {
    return this.unknownToAll.get([file.path], () =>
      this.usersOf(file)
        .map(({ application, build }) =>
          this.unknownOf(application, build)
            .filter(({ layer }) => layer.file?.path === file.path)
            .map(({ key }) => key),
        )
        .reduce((some, others) => [
          ...some.filter((key) => others.some((other) => startsWith(key, other))),
          ...others.filter((other) => some.some((key) => key.length < other.length && startsWith(other, key))),
        ]),
    );
  }

  private usersOf({ path }: InputPath): { application: RenderedApplication; build: SourceBuild }[] {
    if (!this.usersByFile) {
      this.usersByFile = new Map();
      for (const application of this.surroundings.applications) {
        for (const build of application.prepared.builds) {
          for (const { file } of build.helm?.values.files ?? []) {
            if (typeof file === 'string') continue;
            append(this.usersByFile, file.path, { application, build });
          }
        }
      }
    }
    return this.usersByFile.get(path)!;
  }
}

/** Whether a Git generator of the application's set reads the file too. Its other keys are then for the set. */
function isRowOfSet({ checkout, path }: InputPath, { parent }: Entry): boolean {
  return contains(listAt(parent?.manifest, 'spec', 'generators'), (generator) =>
    listAt(generator, 'git', 'files').some((pattern) =>
      compileGlob(textAt(pattern, 'path').replace(/\{\{.*?\}\}/g, '*'))?.(checkout.nameOf(path)),
    ),
  );
}
