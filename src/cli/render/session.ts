// What one run of the program shares among its applications.
import type { ServedKind } from './argo-settings';
import { ResourceFilters } from './exclusions';
import { Cache } from './fetch/cache';
import { Charts } from './fetch/charts';
import { Git } from './fetch/git';
import { LocalFolders, Repositories } from './fetch/repositories';
import { HelmNotes } from './helm-notes';
import { Tools } from '../io/tools';

/** What Argo CD knows from its own settings and from the cluster, and how to run the tools. */
export interface Settings extends ResourceFilters {
  /** Milliseconds for each run of a tool. */
  readonly timeout: number;
  /** The namespace that Argo CD runs in. */
  readonly argoNamespace: string;
  readonly offline?: boolean;
  readonly kubeVersion?: string;
  readonly apiVersions?: string[];
  /** All that the destination serves, if it has been asked. */
  readonly servedKinds?: ServedKind[];
  /** Whether the clusters have been read from Argo CD, so that there may be none. */
  readonly knowsAllClusters?: boolean;
  readonly kustomizeOptions?: string[];
  /** Those that Argo CD passes too, and that are not safe to pass here. */
  readonly otherKustomizeOptions?: string[];
  /** The branch that the working files of local clones stand for. */
  readonly branch?: string;
}

/** All that rendering needs. The two sides of a diff differ in their `repositories`. */
export interface Context {
  readonly settings: Settings;
  readonly tools: Tools;
  readonly cache: Cache;
  readonly repositories: Repositories;
  readonly helmNotes: HelmNotes;
  /** Takes what else the user should know about the rendering. */
  readonly notes: Set<string>;
}

export interface Session {
  readonly tools: Tools;
  readonly cache: Cache;
  readonly helmNotes: HelmNotes;
  readonly notes: Set<string>;
  context(folders?: LocalFolders): Context;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `use`, and leaves no tool running and no scratch folder behind, also if the program is interrupted. */
export async function withSession<T>(settings: Settings, use: (session: Session) => Promise<T>): Promise<T> {
  const tools = new Tools(settings.timeout);
  const cache = new Cache();
  const git = new Git(tools, cache, Boolean(settings.offline));
  const charts = new Charts(tools, cache, Boolean(settings.offline));
  const helmNotes = new HelmNotes(tools);
  const notes = new Set<string>();
  const close = (): void => {
    SIGNALS.forEach((signal) => process.off(signal, interrupt));
    tools.stop();
    cache.clean();
  };
  const interrupt = (signal: NodeJS.Signals): void => {
    close();
    process.kill(process.pid, signal);
  };
  SIGNALS.forEach((signal) => process.on(signal, interrupt));
  try {
    return await use({
      tools,
      cache,
      helmNotes,
      notes,
      context: (folders = new Map()) => ({
        settings,
        tools,
        cache,
        helmNotes,
        notes,
        repositories: new Repositories(git, charts, folders, settings.branch),
      }),
    });
  } finally {
    close();
  }
}
