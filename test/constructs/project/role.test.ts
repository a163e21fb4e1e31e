import { ArgoProject, PolicyResource, RolePolicy } from '../../../src';
import { errorsOf, newStack, warningsOf } from '../../support/synth';

function withPolicy(policy: RolePolicy) {
  const stack = newStack();
  return { stack, project: new ArgoProject(stack, 't', { roles: [{ name: 'ci', policies: [policy] }] }) };
}

const allow = (options: object) =>
  RolePolicy.allow({ resource: PolicyResource.APPLICATIONS, action: 'get', ...options });

test.each([
  { action: 'action/a\nb' },
  { action: 'action/a"b' },
  { action: 'get, t/*, allow\np, proj:t:ci, exec, create' },
  { object: 't/{a,b}' },
  { object: 't/a\r' },
])('%j cannot change the shape of the policy', (options) => {
  const message = `has a comma, a double quote or a line break in its ${Object.keys(options)[0]}`;
  expect(errorsOf(withPolicy(allow(options)).stack)).toEqual([expect.stringContaining(message)]);
});

test.each([
  { action: 'rollback' },
  { object: '*' },
  { resource: PolicyResource.REPOSITORIES, object: 't/https://git.example.com/*' },
])('%j passes', (options) => {
  const { stack } = withPolicy(allow(options));
  expect([...errorsOf(stack), ...warningsOf(stack)]).toEqual([]);
});

test('a raw policy is spaced as Argo CD spaces it', () => {
  const { project } = withPolicy(RolePolicy.raw('p,proj:t:ci,applications,get,t/*,allow'));
  expect(project.toManifest().spec.roles[0].policies).toEqual(['p, proj:t:ci, applications, get, t/*, allow']);
});
