import {
  ApplicationSetStrategy,
  ApplicationsSync,
  ArgoApplicationSet,
  ArgoApplicationSetProps,
  BitbucketAuth,
  CloneProtocol,
  DeletionOrder,
  DeletionPolicy,
  Generator,
  GeneratorOptions,
  PullRequestProvider,
  ScmProvider,
  SelectorOperator,
  Source,
} from '../../../src';

export const REPO = 'https://git.example.com/apps.git';
export const TEMPLATE = {
  name: 'web-{{.env}}',
  source: Source.git({ repoUrl: REPO, path: 'web' }),
  destination: { namespace: 'web' },
};
export const PADDING = { list: { elements: [] } };
export const BLANK = { metadata: {}, spec: { destination: {}, project: '' } };

export const envs = (...names: string[]) => Generator.list({ elements: names.map((env) => ({ env })) });
export const folders = (path = 'apps/*') => Generator.git({ repoUrl: REPO, directories: [{ path }] });

/** A set, `web`, that no check has anything to say about, with these props instead. */
export function addSet(
  scope: ConstructorParameters<typeof ArgoApplicationSet>[0],
  props: Partial<ArgoApplicationSetProps> = {},
) {
  return new ArgoApplicationSet(scope, props.name ?? 'web', {
    goTemplate: true,
    generators: [envs('dev')],
    template: TEMPLATE,
    ...props,
  });
}

export const SELECTOR = {
  matchLabels: { tier: 'web' },
  matchExpressions: [{ key: 'env', operator: SelectorOperator.NOT_IN, values: ['test'] }],
};

/** Every generator that combines no others, with every provider and every option. */
export function plainGenerators(common: GeneratorOptions) {
  const tokenRef = { secretName: 'scm', key: 'token' };
  const caRef = { configMapName: 'trust', key: 'ca.crt' };
  const api = 'https://scm.example.com/api';
  const auths = [BitbucketAuth.basicAuth('robot', tokenRef), BitbucketAuth.bearerToken(tokenRef)];
  const polled = { ...common, values: { size: 'small' }, requeueAfterSeconds: 0 };
  const [allBranches, insecure, excludeArchivedRepos, labels] = [true, true, true, ['preview']];
  const repository = { owner: 'team', repo: 'web', api };

  const scmProviders = [
    ScmProvider.github({
      organization: 'team',
      api,
      tokenRef,
      appSecretName: 'app',
      allBranches,
      excludeArchivedRepos,
    }),
    ScmProvider.gitlab({
      group: '7',
      api,
      tokenRef,
      allBranches,
      insecure,
      caRef,
      topic: 'web',
      includeSubgroups: true,
      includeSharedProjects: false,
      includeArchivedRepos: true,
    }),
    ScmProvider.gitea({ owner: 'team', api, tokenRef, allBranches, insecure, excludeArchivedRepos }),
    ScmProvider.bitbucket({ owner: 'team', user: 'robot', appPasswordRef: tokenRef, allBranches }),
    ...auths.map((auth) => ScmProvider.bitbucketServer({ project: 'WEB', api, auth, allBranches, insecure, caRef })),
    ScmProvider.azureDevOps({ organization: 'team', teamProject: 'web', accessTokenRef: tokenRef, api, allBranches }),
    ScmProvider.awsCodeCommit({
      region: 'eu-west-1',
      role: 'arn:aws:iam::1:role/scan',
      tagFilters: [{ key: 'team', value: 'web' }],
      allBranches,
    }),
  ];
  const pullRequestProviders = [
    PullRequestProvider.github({ ...repository, tokenRef, appSecretName: 'app', labels }),
    PullRequestProvider.gitlab({ project: '7', api, tokenRef, labels, pullRequestState: 'opened', insecure, caRef }),
    PullRequestProvider.gitea({ ...repository, tokenRef, labels, insecure }),
    ...auths.map((auth) => PullRequestProvider.bitbucket({ ...repository, auth })),
    ...auths.map((auth) =>
      PullRequestProvider.bitbucketServer({ project: 'WEB', repo: 'web', api, auth, insecure, caRef }),
    ),
    PullRequestProvider.azureDevOps({ organization: 'team', project: 'web', repo: 'web', api, tokenRef, labels }),
  ];
  const paths = [{ path: 'apps/*' }, { path: 'apps/old', exclude: true }];
  return [
    Generator.list({ ...common, elements: [{ env: 'dev' }], elementsYaml: '[{"env": "prod"}]' }),
    Generator.clusters({ ...common, selector: SELECTOR, values: { size: 'small' }, flatList: true }),
    Generator.git({ ...polled, repoUrl: REPO, revision: 'main', directories: paths, pathParamPrefix: 'app' }),
    Generator.git({ ...polled, repoUrl: REPO, files: paths }),
    Generator.clusterDecisionResource({ ...polled, configMapRef: 'placement', name: 'web' }),
    Generator.clusterDecisionResource({ ...polled, configMapRef: 'placement', labelSelector: SELECTOR }),
    Generator.plugin({ ...polled, configMapRef: 'inventory', parameters: { team: 'web' } }),
    ...scmProviders.map((provider) =>
      Generator.scmProvider({
        ...polled,
        provider,
        cloneProtocol: CloneProtocol.HTTPS,
        filters: [
          {
            repositoryMatch: '^web',
            branchMatch: 'main',
            labelMatch: 'deploy',
            pathsExist: ['chart'],
            pathsDoNotExist: ['skip'],
          },
        ],
      }),
    ),
    ...pullRequestProviders.map((provider) =>
      Generator.pullRequest({
        ...polled,
        provider,
        continueOnRepoNotFoundError: true,
        filters: [{ branchMatch: '^feature', targetBranchMatch: 'main', titleMatch: 'preview' }],
      }),
    ),
  ];
}

/** A set with every prop, and every generator at every level. */
export function everything(): ArgoApplicationSetProps {
  const metadata = {
    name: 'other-{{.env}}',
    labels: { env: '{{.env}}' },
    annotations: { note: 'text' },
    deletionPolicy: DeletionPolicy.ORPHAN,
  };
  const outer = { postSelector: SELECTOR, template: metadata };
  const pair = [envs('a'), envs('b')];
  const children = [
    ...plainGenerators({ postSelector: SELECTOR }),
    Generator.matrix({ generators: pair }),
    Generator.merge({ generators: pair, mergeKeys: ['env'] }),
  ];
  return {
    generators: [
      ...plainGenerators(outer),
      ...children.map((child) =>
        Generator.matrix({ ...outer, generators: [Generator.list({ elementsYaml: '[{}]' }), child] }),
      ),
      Generator.merge({ ...outer, generators: children, mergeKeys: ['env'] }),
    ],
    template: { ...TEMPLATE, ...metadata },
    goTemplate: true,
    goTemplateOptions: ['missingkey=error'],
    templatePatch: 'spec:\n  revisionHistoryLimit: {{ len .env }}\n',
    syncPolicy: { applicationsSync: ApplicationsSync.CREATE_UPDATE, preserveResourcesOnDeletion: true },
    strategy: ApplicationSetStrategy.rollingSync({
      steps: [
        { matchExpressions: [{ key: 'env', operator: SelectorOperator.IN, values: ['dev'] }], maxUpdate: 0 },
        { matchExpressions: [], maxUpdatePercent: 25 },
      ],
      deletionOrder: DeletionOrder.REVERSE,
    }),
    preservedFields: { annotations: ['example.com/note'], labels: ['example.com/team'] },
    ignoreApplicationDifferences: [
      { name: 'web-dev', jsonPointers: ['/spec/syncPolicy'], jqPathExpressions: ['.spec.info'] },
    ],
    applyNestedSelectors: true,
    skipChecks: ['unknown-parameter'],
  };
}
