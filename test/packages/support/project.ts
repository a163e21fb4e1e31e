// A user's project, in a folder outside the checkout.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { isolatedEnv, ROOT, TOOLS } from '../../support/programs';
import { attempt, run } from '../../support/run';
import { nodeFolder } from '../../support/versions';

export const EXAMPLES = ['helm', 'kustomize', 'multi-source'];
export const PROGRAMS = path.join(ROOT, 'test/packages/programs');
export const BIN = path.join(ROOT, 'node_modules/.bin');
export const PACMAK = path.join(BIN, 'jsii-pacmak');

/** The one file of an edition in a folder of dist/ whose name ends so. */
export function built(language: string, ending: string, edition: 'cdktf' | 'cdktn' = 'cdktf') {
  const folder = path.join(ROOT, 'dist', language);
  const all = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  const names = all.filter((name) => name.startsWith(edition) && name.endsWith(ending));
  if (names.length !== 1) {
    throw new Error(`dist/${language} has ${names.length} files like ${edition}*${ending}; run npm run package`);
  }
  return path.join(folder, names[0]);
}

/** The fenced blocks of one language in the README and the docs, in order. */
export function snippets(language: string) {
  const pages = [
    'README.md',
    ...fs
      .readdirSync(path.join(ROOT, 'docs'))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  return pages.flatMap((page) => {
    const blocks = fs.readFileSync(path.join(ROOT, page), 'utf8').matchAll(/^```(\w*)\n(.*?)^```$/gms);
    return [...blocks].filter(([, tag]) => tag === language).map(([, , code]) => ({ page, code }));
  });
}

/** A program of the checkout, with another package in the place of cdktf. */
export function importing(name: string, file: string) {
  return fs.readFileSync(path.resolve(ROOT, file), 'utf8').replace("from 'cdktf';", `from '${name}';`);
}

/** What a stack tells Terraform, without what depends on the folder or on the version of cdktf. */
function readStack(outdir: string, stack: string) {
  const {
    '//': _metadata,
    terraform,
    ...config
  } = JSON.parse(fs.readFileSync(path.join(outdir, 'stacks', stack, 'cdk.tf.json'), 'utf8'));
  return { ...config, required_providers: terraform.required_providers };
}

export class Project {
  readonly folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-packages-')));

  /** What this project adds to the environment of every program. */
  readonly env: NodeJS.ProcessEnv = {
    JSII_RUNTIME_PACKAGE_CACHE_ROOT: path.join(this.folder, '.jsii-cache'),
    JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION: process.versions.node.split('.')[0],
    npm_config_audit: 'false',
    npm_config_fund: 'false',
    npm_config_ignore_scripts: 'false',
    npm_config_update_notifier: 'false',
    PIP_DISABLE_PIP_VERSION_CHECK: '1',
    // Without its bytecode, the provider's package is compiled again at every start.
    PYTHONDONTWRITEBYTECODE: '',
    GOMODCACHE: path.join(TOOLS, 'go/modules'),
    GOCACHE: path.join(TOOLS, 'go/build'),
    // Without -modcacherw, rm -r cannot remove the cache.
    // The programs run once, so they are built with no inlining and no debug information.
    GOFLAGS: '-modcacherw -buildvcs=false -trimpath -gcflags=all=-l -ldflags=-w',
    GOGC: '400',
    GOWORK: 'off',
  };

  private readonly offline = isolatedEnv(fs.mkdtempSync(path.join(this.folder, '.home-')));

  /** `node` is the major version of Node.js for everything that the project runs. The default is that of the tests. */
  constructor(private readonly node = process.env.TEST_NODE) {}

  /** An environment with this project's own settings, and its Node.js first on PATH. */
  environment(base: NodeJS.ProcessEnv, ...folders: string[]) {
    const node = this.node ? [nodeFolder(this.node)] : [];
    if (!node.every((folder) => fs.existsSync(folder))) {
      throw new Error(`Node.js ${this.node} is not in .tools/; run the tests with it, or install micromamba`);
    }
    return { ...base, ...this.env, PATH: [...node, ...folders, base.PATH].join(path.delimiter) };
  }

  path(...names: string[]) {
    return path.join(this.folder, ...names);
  }

  write(name: string, text: string) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  /** Copies a file of the checkout, or the content of a folder. */
  copy(source: string, name = '.') {
    const leftover = /^(cdktf\.out|\.gen|\.venv|go\.sum|node_modules)$|\.tfstate/;
    fs.cpSync(path.resolve(ROOT, source), this.path(name), {
      recursive: true,
      filter: (file) => !leftover.test(path.basename(file)),
    });
  }

  /** Runs a package manager or a compiler, with the user's own settings for registries. */
  tool(program: string, ...args: string[]) {
    return run(program, args, { cwd: this.folder, env: this.environment(process.env) });
  }

  /** Runs an app, whether it fails or not. */
  async attempt(program: string, ...args: string[]) {
    const outdir = fs.mkdtempSync(this.path('.out-'));
    const env = { ...this.environment(this.offline), KUBECONFIG: '/kubeconfig', CDKTF_OUTDIR: outdir };
    const result = await attempt(program, args, { cwd: this.folder, env });
    return { ...result, stack: (name = fs.readdirSync(path.join(outdir, 'stacks'))[0]) => readStack(outdir, name) };
  }

  /** Runs an app that must pass. */
  async synth(program: string, ...args: string[]) {
    const result = await this.attempt(program, ...args);
    if (result.code !== 0) {
      throw new Error(`${program} ${args.join(' ')} ended with ${result.code}:\n${result.output.slice(-8000)}`);
    }
    return result;
  }

  /**
   * Runs a TypeScript app. It gets the library that is installed where the file is: in the checkout, the checkout's
   * own.
   */
  synthTypeScript(file: string) {
    return this.synth(path.join(BIN, 'ts-node'), '--project', path.join(ROOT, 'examples/tsconfig.json'), file);
  }

  /** The stack of one of the TypeScript examples, from the checkout. */
  async example(name: string) {
    return (await this.synthTypeScript(path.join(ROOT, 'examples', name, 'main.ts'))).stack(name);
  }

  /** Runs a CLI against a control plane. The app gets the project's own Python and npm programs. */
  async cli(plane: { env: NodeJS.ProcessEnv }, program: string, ...args: string[]) {
    const env = this.environment(plane.env, this.path('.venv/bin'), this.path('node_modules/.bin'), BIN);
    return (await run(program, [...args, '--no-color'], { cwd: this.folder, env })).output;
  }

  /** The cdktf CLI has a native module, so it stays on the Node.js that it was installed with. */
  cdktf(plane: { env: NodeJS.ProcessEnv }, ...args: string[]) {
    return this.cli(plane, process.execPath, path.join(BIN, 'cdktf'), ...args);
  }
}

/** A project that lasts for the tests of this file or suite. */
export function useProject(node?: string) {
  const project = new Project(node);
  afterAll(() => fs.rmSync(project.folder, { recursive: true, force: true }));
  return project;
}
