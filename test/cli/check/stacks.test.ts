// `check` on synthesized code.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { TerraformVariable } from 'cdktf';
import { CLUSTER_ROLE, findingsOf } from './support';
import {
  ArgoApplication,
  ArgoApplicationProps,
  ArgoCd,
  ArgoInclude,
  ArgoManifests,
  ArgoProject,
  FindingLevel,
  Source,
} from '../../../src';
import { application, configMap, describePreview, documents, LOCAL_URL } from '../../support/preview';
import { DeclareStack, FORMS, synthStacks } from '../support';

const props = (folder: string, more: Partial<ArgoApplicationProps> = {}): ArgoApplicationProps => ({
  source: Source.git({ repoUrl: LOCAL_URL, path: folder }),
  destination: { namespace: 'shop' },
  ...more,
});
const PAUSED = { annotations: { 'argocd.argoproj.io/skip-reconcile': 'true' } };

describePreview('check on a stack', (preview) => {
  let repository: string;
  beforeAll(() => {
    repository = preview.write({
      'role/a.yaml': CLUSTER_ROLE,
      'web/a.yaml': configMap('a'),
      'apps/web.yaml': application('web', { path: 'web' }),
    });
  });
  const check = (stacks: Record<string, DeclareStack>, form = FORMS[0], ...args: string[]) =>
    findingsOf(preview, ['check', synthStacks(preview.folder, stacks, form), ...args], repository);

  test.each(FORMS)("on %s in %s, has synth's findings and follows the code's own settings", async (...form) => {
    const { code, found } = await check(
      {
        prod: (stack, provider) => {
          const finding = { field: 'spec', problem: 'lacks a team', fix: 'add one', level: FindingLevel.WARNING };
          const rules = [
            { id: 'acme/team', check: ({ manifest }: any) => (manifest.kind === 'AppProject' ? [finding] : []) },
          ];
          const argo = new ArgoCd(stack, 'argo', { provider, rules, skipChecks: ['resource-has-two-owners'] });
          const destinations = [{ server: '*', namespace: '*' }];
          const { name: project } = new ArgoProject(argo, 'shop', { sourceRepos: ['*'], destinations });
          new ArgoApplication(argo, 'warned', props('role', { project }));
          new ArgoApplication(argo, 'skips', props('role', { project, skipChecks: ['resource-not-permitted'] }));
          new ArgoApplication(
            new ArgoCd(argo, 'strict', { warningsAsErrors: true }),
            'fails',
            props('role', { project }),
          );
          const { stringValue } = new TerraformVariable(stack, 'project', {});
          new ArgoApplication(
            argo,
            'token',
            props('web', { project: stringValue, labels: { a: stringValue }, ...PAUSED }),
          );
        },
      },
      form,
    );
    expect(found.sort()).toEqual([
      'error resource-not-permitted fails',
      'warning acme/team shop',
      'warning resource-not-permitted warned',
      'warning skip-reconcile token',
    ]);
    expect(code).toBe(1);
  });

  test('a converted child whose parent still deploys its file has two owners', async () => {
    const { findings } = await check({
      prod: (stack) => {
        new ArgoApplication(stack, 'root', props('apps', { destination: { namespace: 'argocd' } }));
        new ArgoApplication(stack, 'web', props('web'));
      },
    });
    expect(findings).toMatchObject([{ ruleId: 'resource-has-two-owners', name: 'root', stack: 'prod' }]);
    expect(findings[0].message).toContain('deploys Application argocd/web, and so does the stack "prod"');
  });

  test('two stacks share a cluster, unless each has an object of one name', async () => {
    const one =
      (name: string): DeclareStack =>
      (stack) =>
        void new ArgoApplication(stack, name, props('web'));
    expect((await check({ a: one('a'), b: one('b') })).found).toHaveLength(2);
    const both =
      (name: string): DeclareStack =>
      (stack, provider) => {
        one(name)(stack, provider);
        new ArgoProject(stack, 'shop', {});
      };
    const { found } = await check({ a: both('a'), b: both('b') }, FORMS[0], '--skip=object-in-two-stacks');
    expect(found).toEqual([]);
  });

  test('an included file keeps its lines, and its annotation skips a rule at synth too', async () => {
    const skips = { annotations: { ...PAUSED.annotations, 'cdktf-argocd/skip-checks': 'skip-reconcile' } };
    const text = documents(
      application('a', { path: 'web' }, {}, PAUSED),
      application('b', { path: 'role' }, {}, skips),
      configMap('c'),
    );
    const file = path.join(preview.write({ 'a.yaml': text }), 'a.yaml');
    const { findings } = await check({ prod: (stack) => void new ArgoInclude(stack, 'old', { path: file }) });
    expect(findings).toMatchObject([
      { ruleId: 'skipped-document', kind: 'Construct', name: 'prod/old', file },
      { ruleId: 'skip-reconcile', name: 'a', file, line: 8 },
    ]);
  });

  test('an object that is written to Git is reported once, and keeps its skipChecks', async () => {
    const outdir = path.join(repository, 'written');
    const { found } = await check({
      prod: (stack) => {
        new ArgoApplication(stack, 'root', props('written', { destination: { namespace: 'argocd' } }));
        const files = new ArgoManifests(stack, 'files', { outdir });
        new ArgoApplication(files, 'a', props('web', PAUSED));
        new ArgoApplication(
          files,
          'b',
          props('web', { ...PAUSED, skipChecks: ['skip-reconcile', 'resource-has-two-owners'] }),
        );
      },
    });
    fs.rmSync(outdir, { recursive: true });
    expect(found.sort()).toEqual(['warning resource-has-two-owners a', 'warning skip-reconcile a']);
  });
});
