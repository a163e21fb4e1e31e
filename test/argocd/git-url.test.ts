import { normaliseGitUrl } from '../../src/argocd/git-url';

test.each([
  [' HTTPS://Example.com/A/b.GIT\n', 'https://example.com/a/b'],
  ['https://example.com/a.git/', 'https://example.com/a.git/'],
  ['git@example.com:a/b.git', 'git@example.com/a/b'],
  ['ssh://git@example.com:2222/a', 'git@example.com:2222/a'],
  ['git@example.com:', 'git@example.com/'],
  ['registry.example.com:5000/charts', 'registry.example.com:5000/charts'],
  ['https://[::1]:8443/a', 'https://[::1]:8443/a'],
  ['https://example.com/my%2Fteam/*', 'https://example.com/my%2fteam/*'],
  ['https://example.com/my team/*', 'https://example.com/my%20team/%2A'],
  ['https://example.com/{a,b}/é', 'https://example.com/%7Ba,b%7D/%C3%A9'],
  ['https://example.com/a?{b}', 'https://example.com/a?{b}'],
  ['https://*@example.com/a', 'https://%2A@example.com/a'],
  ['*', '*'],
  ['https://example.com:*/a', ''],
  ['https://exa mple.com/a', ''],
  ['https://example.com/100%', ''],
  ['10.0.0.1:5000/charts', ''],
])('%j becomes %j', (url, normal) => expect(normaliseGitUrl(url)).toBe(normal));
