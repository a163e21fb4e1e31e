import { parse } from 'yaml';
import { describeCluster } from '../support/cluster';
import { Example } from '../support/example';

const local = (namespace: string) => ({ server: 'https://kubernetes.default.svc', namespace });

const CASES = [
  {
    example: 'helm',
    how: 'Terraform',
    name: 'podinfo',
    edit: ['6.7.1', '6.8.0'],
    spec: (version: string) => ({
      project: 'default',
      source: {
        repoURL: 'https://stefanprodan.github.io/podinfo',
        chart: 'podinfo',
        targetRevision: version,
        helm: { values: { replicaCount: 2, ui: { message: 'Say "hello" to ${USER}' }, resources: null } },
      },
      destination: local('podinfo'),
      syncPolicy: { automated: { prune: true }, syncOptions: ['CreateNamespace=true'] },
    }),
  },
  {
    example: 'kustomize',
    how: 'OpenTofu',
    name: 'shop',
    edit: ['1.4.2', '1.5.0'],
    spec: (version: string) => ({
      project: 'default',
      source: {
        repoURL: 'https://git.example.com/shop.git',
        targetRevision: 'main',
        path: 'overlays/prod',
        kustomize: {
          namePrefix: 'prod-',
          nameSuffix: '-eu',
          images: [`shop=registry.example.com/shop:${version}`],
          commonLabels: { 'app.kubernetes.io/part-of': 'shop' },
        },
      },
      destination: local('shop'),
      syncPolicy: {
        automated: { prune: true, selfHeal: true },
        syncOptions: ['CreateNamespace=true', 'RespectIgnoreDifferences=true'],
        retry: { limit: 5, backoff: { duration: '30s', factor: 2, maxDuration: '2m' } },
      },
      ignoreDifferences: [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }],
    }),
  },
  {
    example: 'multi-source',
    how: 'HCL output',
    name: 'cert-manager',
    edit: ['v1.16.2', 'v1.17.0'],
    spec: (version: string) => ({
      project: 'default',
      sources: [
        {
          repoURL: 'https://charts.jetstack.io',
          chart: 'cert-manager',
          targetRevision: version,
          helm: {
            valueFiles: ['$config/cert-manager/common.yaml', '$config/cert-manager/prod.yaml'],
            values: { crds: { enabled: true } },
          },
        },
        { ref: 'config', repoURL: 'https://git.example.com/platform.git', targetRevision: 'main' },
      ],
      destination: local('cert-manager'),
      syncPolicy: { syncOptions: ['CreateNamespace=true', 'ServerSideApply=true'] },
    }),
  },
];

const withParsedValues = (spec: object) =>
  JSON.parse(JSON.stringify(spec), (key, value) => (key === 'values' ? parse(value) : value));

describe.each(CASES)('the example $example with $how', ({ example, how, name, edit, spec }) => {
  describeCluster('through the cdktf CLI', { shared: true, trimmed: how !== 'Terraform' }, (plane, controller) => {
    test('synth, deploy, diff, edit in place, destroy', async () => {
      const hcl = how === 'HCL output';
      const project = new Example(example, plane.folder, {
        ...plane.env,
        ...(how === 'OpenTofu' && { TERRAFORM_BINARY_NAME: 'tofu' }),
        ...(hcl && { SYNTH_HCL_OUTPUT: 'true' }),
      });
      const synth = () => project.cdktf('synth', ...(hcl ? ['--hcl'] : []));

      await synth();
      expect(project.read(hcl ? 'cdk.tf' : 'cdk.tf.json')).toContain(`"application_${name}"`);
      expect(await project.cdktf('deploy', '--auto-approve', '--skip-synth')).toContain(
        how === 'OpenTofu' ? 'OpenTofu' : 'Terraform',
      );
      await controller.idle();
      const first = await plane.get(name);
      expect(withParsedValues(first.spec)).toEqual(spec(edit[0]));
      expect(await project.cdktf('diff', '--skip-synth')).toContain('No changes.');

      project.edit(edit[0], edit[1]);
      if (hcl) await synth();
      await project.cdktf('deploy', '--auto-approve', ...(hcl ? ['--skip-synth'] : []));
      await controller.idle();
      const second = await plane.get(name);
      expect(withParsedValues(second.spec)).toEqual(spec(edit[1]));
      expect(second.metadata.uid).toBe(first.metadata.uid);

      await project.cdktf('destroy', '--auto-approve', '--skip-synth');
      expect(await plane.get(name)).toBeUndefined();
    });
  });
});
