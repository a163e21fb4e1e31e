import { shortMessage } from '../../../src/cli/wait/messages';
import { problemsOf } from '../../../src/cli/wait/unhealthy';

test.each([
  [
    'Failed to load target state: failed to generate manifest for source 2 of 3: rpc error: code = Unknown desc = web: app path does not exist',
    'source 2: web: app path does not exist',
  ],
  [
    'rpc error: code = Unknown desc = Manifest generation error (cached): `helm template . --set password=hunter2 --api-versions v1` ' +
      'failed exit status 1: Error: parse error\n\nUse --debug flag to render out invalid YAML',
    'helm template: parse error',
  ],
  ['one or more objects failed to apply. Retrying attempt #2 at 3:04PM.', 'one or more objects failed to apply'],
  ['\x1b[31mred\x1b[0m\r\n::error::next\0line', 'red ::error::next line'],
  [undefined, 'no message'],
])('a message is cut down to its cause: %#', (message, expected) => {
  expect(shortMessage(message, false)).toBe(expected);
});

test('a password in a URL is masked', () => {
  expect(shortMessage('cannot fetch https://deploy:hunter2@git.example.com/apps.git', false)).toMatch(
    /^cannot fetch https:(?!.*hunter2).*apps\.git$/,
  );
});

test('a long message keeps its start and its end', () => {
  const line = shortMessage(`start ${'x '.repeat(50_000)}end`, false);
  expect(line).toMatch(/^start .* \.\.\. .*end$/);
  expect(line.length).toBeLessThan(1100);
});

describe('the conditions of resources', () => {
  const resource = (name: string, ...conditions: object[]) => ({
    kind: 'Deployment',
    metadata: { name, namespace: 'web' },
    status: { conditions },
  });
  const unavailable = { type: 'Available', status: 'False', reason: 'MinimumReplicasUnavailable', message: 'too few' };
  const stuck = { type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded', message: 'timed out' };

  test('one that has failed comes before those that are only not ready', () => {
    const resources = [resource('slow', unavailable), resource('stuck', unavailable, stuck), resource('fine')];
    expect(problemsOf(resources, false)).toEqual(['Deployment web/stuck: ProgressDeadlineExceeded: timed out']);
    expect(problemsOf(resources.slice(0, 1), false)).toEqual([
      'Deployment web/slow: MinimumReplicasUnavailable: too few',
    ]);
  });

  test('a sensitive object shows only the kind and the reason', () => {
    expect(problemsOf([resource('stuck', stuck)], true)).toEqual([
      expect.stringMatching(/^Deployment: ProgressDeadlineExceeded: \(message hidden/),
    ]);
  });
});
