// Runs `render` and `diff` as a user does, in a folder with a cache and a home of its own.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { stringify } from 'yaml';
import { isolatedEnv, ROOT, which } from './programs';
import { Files, RepositoryServer } from './repository-server';
import { attempt } from './run';

export const PROGRAM = path.join(ROOT, 'lib/bin/cdktf-argocd.cjs');

/** A URL that tests map to a folder. Nothing listens there. */
export const LOCAL_URL = 'http://127.0.0.1:1/apps.git';

/** A template whose ConfigMap holds the chart's values. */
export const ECHO = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: echo }\ndata: {{ toJson .Values }}\n';

export const documents = (...objects: object[]) =>
  objects.map((object) => `---\n${stringify(object, { version: '1.1' })}`).join('');

export const configMap = (name: string, data: object = {}, metadata: object = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

export function deployment(name: string, image = 'web:1', labels: object = { app: name }) {
  const template = { metadata: { labels }, spec: { containers: [{ name, image }] } };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { replicas: 0, selector: { matchLabels: labels }, template },
  };
}

export function application(name: string, source: object | object[], spec: object = {}, metadata: object = {}) {
  const sources = Array.isArray(source) ? { sources: source } : { source: { repoURL: LOCAL_URL, ...source } };
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd', ...metadata },
    spec: {
      project: 'default',
      destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
      ...sources,
      ...spec,
    },
  };
}

/** A set whose applications are named by the template `name`. */
export function applicationSet(setName: string, generators: object[], name: string, source: object, spec: object = {}) {
  const template = { metadata: { name }, spec: application('', source).spec };
  return { ...application(setName, {}), kind: 'ApplicationSet', spec: { generators, template, ...spec } };
}

/** The files of a chart in a folder, with one template. */
export function chart(folder: string, template: string, values: object = {}, metadata: object = {}): Files {
  return {
    [path.join(folder, 'Chart.yaml')]: { apiVersion: 'v2', name: path.basename(folder), version: '1.0.0', ...metadata },
    [path.join(folder, 'values.yaml')]: values,
    [path.join(folder, 'templates/all.yaml')]: template,
  };
}

export class PreviewFolder {
  readonly folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-preview-')));
  readonly env: NodeJS.ProcessEnv = {
    ...isolatedEnv(fs.mkdtempSync(this.path('.home-'))),
    CDKTF_ARGOCD_CACHE: this.path('.cache'),
  };

  path(...names: string[]) {
    return path.join(this.folder, ...names);
  }

  /** Writes files into a new folder, and gives that. */
  write(files: Files) {
    const folder = fs.mkdtempSync(this.path('files-'));
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.writeFileSync(path.join(folder, name), typeof content === 'string' ? content : stringify(content));
    }
    return folder;
  }

  /** A folder with these objects in one file. */
  objects(...objects: object[]) {
    return this.write({ 'objects.yaml': documents(...objects) });
  }

  async run(args: string[], env: NodeJS.ProcessEnv = {}, input?: string) {
    const result = await attempt(process.execPath, [PROGRAM, ...args], {
      cwd: this.folder,
      env: { ...this.env, ...env },
      input,
    });
    // Whether a line of progress is printed depends on the machine's speed.
    const output = result.output.replace(/^cdktf-argocd: \d+\/\d+ .*\n/gm, '');
    return { ...result, output, json: () => JSON.parse(result.stdout || output) };
  }

  /** The result of `render` for each application, by label. */
  async render(input: string, args: string[] = [], env?: NodeJS.ProcessEnv) {
    const { code, output, json } = await this.run(['render', input, '--format=json', ...args], env);
    return { code, output, apps: Object.fromEntries<any>(json().applications.map((app: any) => [app.label, app])) };
  }

  /** A PATH on which each of these tools is a shell script, before the real ones. */
  withTools(scripts: Record<string, string>) {
    const folder = this.write(
      Object.fromEntries(Object.entries(scripts).map(([name, script]) => [name, `#!/bin/sh\n${script}\n`])),
    );
    for (const name of Object.keys(scripts)) fs.chmodSync(path.join(folder, name), 0o755);
    return { PATH: `${folder}${path.delimiter}${this.env.PATH}` };
  }

  /** A PATH on which each call of these tools is recorded. */
  recording(...tools: string[]) {
    const log = path.join(this.write({ log: '' }), 'log');
    const env = this.withTools(
      Object.fromEntries(tools.map((tool) => [tool, `echo "${tool} $*" >> '${log}'\nexec '${which(tool)}' "$@"`])),
    );
    return {
      env,
      calls: (pattern: RegExp) =>
        fs
          .readFileSync(log, 'utf8')
          .split('\n')
          .filter((line) => pattern.test(line)),
    };
  }
}

/** A suite with a folder and a server for repositories. It is skipped where the tools cannot be had. */
export function describePreview(name: string, body: (preview: PreviewFolder, server: RepositoryServer) => void) {
  (['git', 'helm', 'kustomize', 'kubectl'].every(which) ? describe : describe.skip)(name, () => {
    const [preview, server] = [new PreviewFolder(), new RepositoryServer()];
    beforeAll(() => server.start(preview.folder, preview.env));
    afterAll(() => {
      server.stop();
      fs.rmSync(preview.folder, { recursive: true, force: true });
    });
    body(preview, server);
  });
}
