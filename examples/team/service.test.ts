import { TerraformStack, Testing } from 'cdktf';
import { ArgoApplication, ArgoCd, ArgoTesting, KubectlProvider, Source } from 'cdktf-argocd';
import { NoLatestTag } from './policy';
import { Service } from './service';

function newScope() {
  const stack = new TerraformStack(Testing.app(), 'test');
  return new ArgoCd(stack, 'argo', { provider: new KubectlProvider(stack, 'kubectl'), rules: [new NoLatestTag()] });
}

test("a service's own values win, and the team's others stay", () => {
  const web = new Service(newScope(), 'web', { tag: '1.0.0', values: { resources: { limits: { memory: '1Gi' } } } });
  web.expose('shop.example.com');
  expect(web.application.helmValues()).toMatchObject({
    image: { repository: 'registry.example.com/web', tag: '1.0.0' },
    resources: { requests: { cpu: '100m' }, limits: { memory: '1Gi' } },
    ingress: { host: 'shop.example.com' },
  });
});

test('a service passes every check', () => {
  expect(ArgoTesting.findings(new Service(newScope(), 'web', { tag: '1.0.0' }))).toEqual([]);
});

test('the policy refuses the tag "latest"', () => {
  const findings = ArgoTesting.findings(new Service(newScope(), 'web', { tag: 'latest' }));
  expect(findings).toMatchObject([{ path: 'test/argo/web/App', ruleId: 'acme/no-latest-tag', field: 'image.tag' }]);
});

test('the policy looks at every source', () => {
  const chart = (name: string, tag: string) =>
    Source.helm({
      repoUrl: 'https://charts.example.com',
      chart: name,
      targetRevision: '1.0.0',
      values: { image: { tag } },
    });
  const shop = new ArgoApplication(newScope(), 'shop', {
    sources: [chart('web', '1.0.0'), chart('worker', 'latest')],
    destination: { namespace: 'shop' },
  });
  expect(ArgoTesting.findings(shop)).toMatchObject([
    { message: expect.stringContaining('is "latest" in spec.sources[1]') },
  ]);
});
