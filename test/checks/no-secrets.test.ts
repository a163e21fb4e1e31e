// Whatever is wrong with an object, no message of a synth has a secret in it.
import { app, messagesOf } from './support';
import { ArgoApplication, ArgoApplicationSet, ArgoInclude, ArgoProject, Generator, Source } from '../../src';
import { CHART, errorsOf, newStack, resourceOf, synth, warningsOf, withApp } from '../support/synth';

/** Every piece of a secret has this in it, so a part that leaks is seen too. */
const WORD = 'zqx';
const ODD = [
  '/',
  '@',
  ':',
  '#',
  '?',
  '&',
  '=',
  '%2F',
  '%40',
  '%',
  '$',
  '"',
  "'",
  '\\',
  '+',
  '!',
  '*',
  '(',
  ',',
  ';',
  'é',
  '-',
  '_',
  '.',
];

let seed = 7;
const pick = <T>(items: T[]) => items[(seed = (seed * 48271) % 2147483647) % items.length];
const secretWith = (odd: string[]) =>
  Array.from({ length: pick([1, 2, 3, 60]) }, () => WORD).reduce((text, word) => text + pick(odd) + word);

const URLS = [
  () =>
    `${pick(['https', 'http', 'ssh', 'oci', 'HTTPS'])}://${pick(['u', '', 'me@example.com'])}:${secretWith([...ODD, ' '])}@git.example.com/a.git`,
  () => `https://${secretWith(['-', '_', '.', '%2F', '+', '='])}@git.example.com:8443/a.git`,
  () => `https://u%3A${encodeURIComponent(secretWith(ODD))}@git.example.com/a.git`,
  () =>
    `https://git.example.com/a.git?ref=main&${pick(['token', 'private_token', 'X-Amz-Signature'])}=${encodeURIComponent(secretWith(ODD))}`,
  () => `${secretWith(['-', '_', '.'])}@git.example.com:team/a.git`,
  () => `u:${secretWith(ODD)}@registry.example.com/charts`,
];

const NAMES = ['db.pwd', 'apiKey', 'DB_PASSWORD', 'auth.token'];

function specWith(url: string, secret: string, name: string) {
  const source = {
    repoURL: `${url}\n`,
    path: 'a',
    helm: {
      parameters: [
        { name, value: `${secret}$x\\` },
        { name: `${name}=${secret},`, value: 'a' },
      ],
      valueFiles: url,
      fileParameters: `${name}=${secret}`,
    },
    plugin: { env: [{ name, value: `${secret}$x` }], parameters: [{ name, array: secret }] },
  };
  return { project: 'team', source, destination: url };
}

function messagesWith(url: string, secret: string, name: string) {
  const stack = newStack();
  new ArgoProject(stack, 'team', {
    sourceRepos: ['https://other.example.com/*'],
    destinations: [{ server: 'https://other.example.com' }],
  });
  new ArgoProject(stack, 'twice', {
    sourceRepos: [url, url, `!${url}`],
    destinations: [{ server: url }, { server: url }],
  });
  new ArgoApplication(stack, 'web', {
    project: 'team',
    sources: [
      Source.helm({
        ...CHART,
        repoUrl: `${url}\n`,
        valueFiles: [`$none/${url}`],
        parameters: { [name]: `{${secret}$x` },
      }),
      Source.kustomize({ repoUrl: url, path: 'a', commonLabels: { [name]: `${secret}$x` } }),
    ],
    destination: { name: url, server: url },
    labels: { [name]: `${secret} `, url, [url]: 'a' },
  });
  new ArgoApplicationSet(stack, 'set', {
    goTemplate: true,
    generators: [Generator.list({ elements: [{ url, password: `${secret}" ` }] })],
    template: {
      name: 'app-{{ .password }}',
      project: 'team',
      labels: { a: '{{ .password }}', b: '{{ .url }}' },
      source: Source.helm({ ...CHART, repoUrl: '{{ .url }}', valuesYaml: 'a: "{{ .password }}"' }),
    },
  });
  const spec = specWith(url, secret, name);
  const yaml = JSON.stringify({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'a' },
    spec,
  });
  new ArgoInclude(stack, 'files', { yaml });
  return [...errorsOf(stack), ...warningsOf(stack)];
}

const leaks = (messages: string[]) => messages.filter((message) => message.toLowerCase().includes(WORD));

test('no message of a synth shows the credentials of a URL, or the value of a parameter with a secret name', () => {
  for (let round = 0; round < 60; round++) {
    const messages = messagesWith(URLS[round % URLS.length](), secretWith(ODD), pick(NAMES));
    expect(messages.length).toBeGreaterThan(20);
    expect(leaks(messages)).toEqual([]);
  }
});

// A synth shows no value of an object that it knows to have credentials, which would hide a fault of the masking.
test('a message that does show its value masks them', () => {
  for (let round = 0; round < 1200; round++) {
    const url = URLS[round % URLS.length]();
    const messages = messagesOf(app(specWith(url, secretWith(ODD), pick(NAMES)), { labels: { url, [url]: 'a' } }));
    expect(messages.filter((message) => /, got .*\*\*\*/.test(message)).length).toBeGreaterThan(4);
    expect(leaks(messages)).toEqual([]);
  }
});

test('credentials in a repository URL get a warning, and the plan hides the object', () => {
  const { stack } = withApp({
    source: Source.git({ repoUrl: `https://u:${WORD}@git.example.com/a.git`, path: 'web' }),
  });
  expect(warningsOf(stack)).toEqual([
    expect.stringMatching(/'spec.source.repoURL' has a URL with credentials.*\[credentials-in-url\]$/),
  ]);
  expect(JSON.stringify(resourceOf(stack))).toContain('sensitive(');
  expect(JSON.stringify(synth(withApp().stack))).not.toContain('sensitive(');
});
