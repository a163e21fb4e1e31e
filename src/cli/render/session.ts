// What one run of the program shares among its applications.
import { Cache } from './fetch/cache';
import { Charts } from './fetch/charts';
import { Git } from './fetch/git';
import { LocalFolders, Repositories } from './fetch/repositories';
import { HelmNotes } from './helm-notes';
import { Tools } from '../io/tools';

/** An item of `resource.exclusions` or `resource.inclusions`. A list that is missing or empty matches all. */
export interface ResourceFilter {
  readonly apiGroups?: string[];
  readonly kinds?: string[];
  readonly clusters?: string[];
}

/** What Argo CD knows from its own settings and from the cluster, and how to run the tools. */
export interface Settings {
  /** Milliseconds for each run of a tool. */
  readonly timeout: number;
  /** The namespace that Argo CD runs in. */
  readonly argoNamespace: string;
  readonly offline?: boolean;
  readonly kubeVersion?: string;
  readonly apiVersions?: string[];
  readonly kustomizeOptions?: string[];
  /** `resource.exclusions` of `argocd-cm`: the kinds that Argo CD neither deploys nor prunes. */
  readonly resourceExclusions?: ResourceFilter[];
  /** `resource.inclusions`. If there are any, every other kind is excluded. */
  readonly resourceInclusions?: ResourceFilter[];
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
}

export interface Session {
  readonly tools: Tools;
  readonly cache: Cache;
  readonly helmNotes: HelmNotes;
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
      context: (folders = new Map()) => ({
        settings,
        tools,
        cache,
        helmNotes,
        repositories: new Repositories(git, charts, folders, settings.branch),
      }),
    });
  } finally {
    close();
  }
}
