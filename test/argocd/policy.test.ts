import { withSpacedPolicies } from '../../src/argocd/policy';
import { objectOf, textOf, token } from '../checks/project/support';

const spaced = (policy: any, kind = 'AppProject') =>
  (withSpacedPolicies(objectOf(kind, 't', { roles: [{ name: 'ci', policies: [policy] }] })) as any).spec.roles[0]
    .policies[0];

test.each<[any, any]>([
  ['p,proj:t:ci,applications,get,t/*,allow', 'p, proj:t:ci, applications, get, t/*, allow'],
  ['p,   a b  ,c  ', 'p, a b, c'],
  [' p ,\ta', ' p , \ta'],
  [
    textOf('p,proj:', token(), ' ,logs,a ', token(), ',allow '),
    textOf('p, proj:', token(), ', logs, a ', token(), ', allow'),
  ],
  [token(), token()],
  [7, 7],
])('%j becomes %j', (policy, expected) => {
  expect(spaced(policy)).toEqual(expected);
  expect(spaced(expected)).toEqual(expected);
});

test('other kinds, and roles that are tokens, stay as they are', () => {
  expect(spaced('a,b', 'Application')).toBe('a,b');
  for (const roles of [token(), [token(), { name: 'a' }, { policies: token() }]]) {
    expect(withSpacedPolicies(objectOf('AppProject', 't', { roles }))).toEqual(objectOf('AppProject', 't', { roles }));
  }
});
