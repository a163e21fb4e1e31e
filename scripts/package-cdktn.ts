// cdktn-argocd is this library compiled against cdktn. Nothing that reaches Terraform or the cluster differs between
// the editions, the program's name included, so each takes over the other's state.
import * as fs from 'node:fs';
import * as path from 'node:path';

const NAME = 'cdktn-argocd';

/** The peers, each with the folder of node_modules that has it. */
const PEERS = { cdktn: 'cdktn', constructs: 'constructs-for-cdktn' };

/** What the compiler and the bundling need. */
const COPIED = ['src', 'scripts', 'tsconfig.json', 'LICENSE'];

/** A file `name.cdktn.ts` takes the place of `name.ts`. */
const REPLACEMENT = /\.cdktn\.ts$/;

const readJson = (...names: string[]): any => JSON.parse(fs.readFileSync(path.join(...names), 'utf8'));

/** Writes the edition's project below `parent`, from the checkout at `root`, and returns its folder. */
export function writeCdktnProject(root: string, parent: string): string {
  const project = path.join(parent, NAME);
  for (const name of COPIED) fs.cpSync(path.join(root, name), path.join(project, name), { recursive: true });
  importCdktn(path.join(project, 'src'));

  // The peers are copies, so that cdktn finds this constructs. All other packages are the checkout's.
  for (const [name, folder] of Object.entries(PEERS)) {
    fs.cpSync(path.join(root, 'node_modules', folder), path.join(project, 'node_modules', name), { recursive: true });
  }
  fs.symlinkSync(path.join(root, 'node_modules'), path.join(parent, 'node_modules'), 'junction');

  const [cdktn, constructs] = Object.keys(PEERS).map((name) => readJson(project, 'node_modules', name, 'package.json'));
  const manifest = cdktnManifest(readJson(root, 'package.json'), cdktn, constructs);
  fs.writeFileSync(path.join(project, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  fs.writeFileSync(path.join(project, 'README.md'), readme(manifest));
  return project;
}

function importCdktn(src: string): void {
  const files = fs.readdirSync(src, { recursive: true, encoding: 'utf8' }).map((file) => path.join(src, file));
  for (const file of files.filter((name) => name.endsWith('.ts'))) {
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll(" from 'cdktf';", " from 'cdktn';"));
  }
  for (const file of files.filter((name) => REPLACEMENT.test(name))) {
    fs.renameSync(file, file.replace(REPLACEMENT, '.ts'));
  }
}

/** The edition's package.json, from those of the checkout and of the peers. */
function cdktnManifest(original: any, cdktn: any, constructs: any): any {
  const { scripts: _scripts, jest: _jest, overrides: _overrides, '//': _note, ...kept } = original;
  const { bin, jsii } = original;
  return {
    ...kept,
    name: NAME,
    description: original.description.replace('CDKTF', 'cdktn'),
    keywords: [...original.keywords, 'cdktn'],
    // The program answers to the package's name too, which is what users give to npx.
    bin: { ...bin, [NAME]: bin[original.name] },
    peerDependencies: { cdktn: `^${cdktn.version}`, constructs: cdktn.peerDependencies.constructs },
    devDependencies: { cdktn: cdktn.version, constructs: constructs.version },
    jsii: {
      ...jsii,
      targets: {
        python: { distName: NAME, module: 'cdktn_argocd' },
        go: { ...jsii.targets.go, packageName: 'cdktnargocd' },
      },
    },
  };
}

function readme({ description, repository }: any): string {
  const home = repository.url.replace(/\.git$/, '');
  return `# ${NAME}

${description}.

This is the edition of [cdktf-argocd](${home}) for cdktn, with the same API and the same manual.
[The section on cdktn](${home}/blob/main/docs/languages.md#cdktn) shows how to install it, and how to move an app from cdktf.
`;
}
