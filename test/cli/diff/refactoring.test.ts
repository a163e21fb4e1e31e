// What `diff` says of changes to the code that leave an application's manifest as it is.
import { TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import {
  ArgoApplication,
  ArgoApplicationProps,
  ArgoApplicationSet,
  ArgoCd,
  ArgoManifests,
  Generator,
  Source,
} from '../../../src';
import { application, deployment, describePreview, LOCAL_URL } from '../../support/preview';
import { DeclareStack, FORMS, synthStacks } from '../support';

type Stacks = Record<string, DeclareStack>;

describePreview('a refactoring', (preview) => {
  const spec = { source: Source.git({ repoUrl: LOCAL_URL, path: 'web' }), destination: { namespace: 'shop' } };
  const web = (scope: Construct, props: ArgoApplicationProps = {}) =>
    new ArgoApplication(scope, 'web', { ...spec, ...props });
  const withPrefix =
    (logicalIdPrefix?: string, props?: ArgoApplicationProps): DeclareStack =>
    (stack, provider) =>
      web(new ArgoCd(stack, 'argo', { provider, logicalIdPrefix }), props);
  const plain = withPrefix();

  // The back end makes no difference to the program, and the syntax little.
  describe.each([FORMS[0], FORMS[3]])('for %s in %s', (...form) => {
    const address = `${form[0]}_manifest.application_web`;
    const leftRunning = `--- Terraform forgets it at ${address}, and leaves it running`;
    async function diff(before: Stacks, after: Stacks) {
      const sides = [before, after].map((stacks) => synthStacks(preview.folder, stacks, form));
      const repository = preview.write({ 'web/a.yaml': deployment('web') });
      const { stdout, code } = await preview.run(['diff', ...sides, `--repo=${LOCAL_URL}=${repository}`]);
      return { stdout, code, alerts: stdout.match(/^! .*/gm) ?? [] };
    }

    test.each<[string, DeclareStack, DeclareStack]>([
      ['a prefix is added', plain, withPrefix('prod')],
      ['a logical id is added', plain, withPrefix(undefined, { logicalId: 'shop' })],
      [
        'movedFrom names the old address',
        withPrefix('prod'),
        withPrefix('live', { movedFrom: address.replace('.', '.prod_') }),
      ],
    ])('is no change if %s', async (_, before, after) => {
      expect(await diff({ a: before }, { a: after })).toMatchObject({ code: 0, stdout: 'No changes.\n' });
    });

    test.each([
      ['changed', 'live', address.replace('.', '.live_')],
      ['dropped', undefined, address],
    ])('is a deletion if a prefix is %s', async (_, prefix, next) => {
      expect((await diff({ a: withPrefix('prod') }, { a: withPrefix(prefix) })).alerts).toEqual([
        '! Application web is destroyed by Terraform, with all its resources, although it stays in the code: ' +
          `its address changes from ${address.replace('.', '.prod_')} to ${next}. To keep it, use movedFrom or forget`,
        '! Application web loses Deployment shop/web',
      ]);
    });

    test.each<[string, Stacks]>([
      ['to another stack', { a: () => {}, b: plain }],
      [
        'below an ArgoManifests',
        { a: (stack) => web(new ArgoManifests(stack, 'files', { outdir: preview.write({}) })) },
      ],
      [
        'into a set',
        {
          a: (stack, provider) =>
            new ArgoApplicationSet(stack, 'rows', {
              provider,
              generators: [Generator.list({ elements: [{ name: 'web' }] })],
              template: { ...spec, name: '{{name}}' },
            }),
        },
      ],
    ])('leaves an application running that moves %s', async (_, after) => {
      const { stdout, alerts } = await diff({ a: plain, b: () => {} }, { b: () => {}, ...after });
      expect(alerts).toEqual([]);
      expect(stdout).toContain(leftRunning);
      expect(stdout).not.toContain('deleted');
    });

    test('takes a removed block for its own stack only', async () => {
      const forget: DeclareStack = (stack, provider) =>
        ArgoApplication.forget(new ArgoCd(stack, 'argo', { provider }), 'web');
      const { alerts } = await diff({ a: plain, b: () => {} }, { a: () => {}, b: forget });
      expect(alerts).toEqual([expect.stringMatching(/^! Application web is removed, and is deleted/)]);
    });
  });

  describe('of a resource without our constructs', () => {
    const own =
      (id: string, movedFrom?: string): DeclareStack =>
      (stack) => {
        const resource = new TerraformResource(stack, id, { terraformResourceType: 'kubernetes_manifest' });
        resource.addOverride('manifest', application('web', { path: 'web' }));
        if (movedFrom) stack.addOverride('moved', [{ from: movedFrom, to: `kubernetes_manifest.${id}` }]);
      };
    const diff = (before: DeclareStack, after: DeclareStack, form?: string[]) =>
      preview.run(['diff', ...[before, after].map((a) => synthStacks(preview.folder, { a }, form))]);

    test('is a deletion unless a moved block covers it', async () => {
      expect((await diff(own('a'), own('b'))).stdout).toMatch(/^! Application web is destroyed by Terraform/m);
      expect((await diff(own('a'), own('b', 'kubernetes_manifest.a'))).stdout).toBe('No changes.\n');
    });

    test('in HCL is never "No changes", and its removal has a "!"', async () => {
      expect(await diff(own('a'), own('a'), FORMS[1])).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('? Resource kubernetes_manifest.a is not rendered'),
      });
      expect((await diff(own('a'), () => {}, FORMS[1])).stdout).toContain(
        '! Resource kubernetes_manifest.a is removed, and is deleted from the cluster, perhaps with resources of its own',
      );
    });
  });
});
