// The preview takes Kustomize's options and the exclusions from an `ArgoSettings`.
import { ArgoApplication, ArgoCd, ArgoSettings, ArgoSettingsProps, Source } from '../../../src';
import { configMap, deployment, describePreview, LOCAL_URL } from '../../support/preview';
import { DeclareStack, synthStacks } from '../support';

describePreview("with Argo CD's settings", (preview) => {
  const repository = preview.write({
    'web/kustomization.yaml': { resources: ['web.yaml', 'config.yaml'] },
    'web/web.yaml': deployment('web'),
    'web/config.yaml': configMap('config'),
    'outside/kustomization.yaml': { resources: ['../web/web.yaml'] },
  });
  const repo = `--repo=${LOCAL_URL}=${repository}`;
  const NO_CONFIG_MAPS = { resourceExclusions: [{ apiGroups: [''], kinds: ['ConfigMap'] }] };

  function synth(props: ArgoSettingsProps, path = 'web') {
    const test: DeclareStack = (stack) =>
      new ArgoApplication(new ArgoCd(stack, 'argo', { settings: new ArgoSettings(stack, 'settings', props) }), 'web', {
        source: Source.git({ repoUrl: LOCAL_URL, path }),
        destination: { namespace: 'shop' },
        syncPolicy: { automated: { prune: true } },
      });
    return synthStacks(preview.folder, { test });
  }

  test('Kustomize gets the safe options, and the others are named', async () => {
    const render = (props: ArgoSettingsProps) => preview.run(['render', synth(props, 'outside'), repo]);
    expect((await render({})).output).toContain('is not in or below');
    const { code, output } = await render({
      kustomizeBuildOptions: '--load-restrictor LoadRestrictionsNone --enable-exec',
    });
    expect(output).toContain('kind: Deployment');
    expect(output).toContain('Argo CD runs kustomize with --enable-exec, which is not done here');
    expect(code).toBe(0);
  });

  test('an excluded kind is not rendered', async () => {
    const { stdout } = await preview.run(['render', synth(NO_CONFIG_MAPS), repo]);
    expect(stdout.match(/^kind: .*/gm)).toEqual(['kind: Deployment']);
  });

  test('a kind that becomes excluded is not deleted, and one that no longer is excluded is added', async () => {
    const [all, some] = [synth({}), synth(NO_CONFIG_MAPS)];
    expect((await preview.run(['diff', all, some, repo])).output).toContain('No changes');
    expect((await preview.run(['diff', some, all, repo])).output).toContain('ConfigMap shop/config: added');
  });
});
