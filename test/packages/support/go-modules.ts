// The Go bindings of the Kubernetes provider and of cdktn. Some module proxies do not serve the published modules, so
// the tests generate what they need from the npm packages, with the generator that made the published ones.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { PACMAK, Project } from './project';
import { ROOT, TOOLS } from '../../support/programs';

export const PROVIDER_MODULE = 'github.com/cdktf/cdktf-provider-kubernetes-go/kubernetes/v12';
export const CDKTN_MODULE = 'github.com/open-constructs/cdk-terrain-go/cdktn';
const NAME = '@cdktf/provider-kubernetes';
const SOURCE = path.join(ROOT, 'node_modules', NAME);

const read = (...names: string[]) => fs.readFileSync(path.join(...names), 'utf8');

/** The folders of the provider's lib/ that the library imports, and the provider itself. */
function usedFolders() {
  const files = fs
    .readdirSync(path.join(ROOT, 'lib'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.js'));
  const imported = files.flatMap((file) =>
    [...read(ROOT, 'lib', file).matchAll(/provider-kubernetes\/lib\/([\w-]+)/g)].map(([, folder]) => folder),
  );
  return [...new Set(['provider', ...imported])].sort();
}

/** The folder of the provider's module. */
export function providerModule(project: Project) {
  const folders = usedFolders();
  return generatedModule(project, 'kubernetes', [read(SOURCE, 'package.json'), folders], () => {
    const submodules = folders.map((folder) => folder.replace(/-(.)/g, (_, letter) => letter.toUpperCase()));
    const kept = (entries: object) =>
      Object.fromEntries(Object.entries(entries).filter(([fqn]) => submodules.includes(fqn.split('.')[1])));
    const assembly = JSON.parse(read(SOURCE, '.jsii'));
    project.write(
      '.kubernetes/.jsii',
      JSON.stringify({ ...assembly, types: kept(assembly.types), submodules: kept(assembly.submodules) }),
    );
    project.write('.kubernetes/package.json', withoutScripts(SOURCE));
    project.write(
      '.kubernetes/lib/index.js',
      folders.map((folder, index) => `exports.${submodules[index]} = require('./${folder}');\n`).join(''),
    );
    for (const folder of folders) project.copy(path.join(SOURCE, 'lib', folder), `.kubernetes/lib/${folder}`);
    fs.mkdirSync(project.path('.kubernetes/node_modules'));
    for (const peer of ['cdktf', 'constructs']) {
      fs.symlinkSync(path.join(ROOT, 'node_modules', peer), project.path('.kubernetes/node_modules', peer));
    }
  });
}

/** The folder of cdktn's module. */
export function cdktnModule(project: Project) {
  const source = path.join(ROOT, 'node_modules/cdktn');
  return generatedModule(project, 'cdktn', [read(source, 'package.json')], () => {
    fs.cpSync(source, project.path('.cdktn'), { recursive: true });
    project.write('.cdktn/package.json', withoutScripts(source));
    project.copy('node_modules/constructs-for-cdktn', '.cdktn/node_modules/constructs');
  });
}

const withoutScripts = (folder: string) => JSON.stringify({ ...JSON.parse(read(folder, 'package.json')), scripts: {} });

/**
 * The Go module of the npm package that `writePackage` puts into the project's folder `.NAME`. It is generated once for
 * these inputs, and kept in .tools/.
 */
async function generatedModule(project: Project, name: string, inputs: unknown[], writePackage: () => void) {
  const key = JSON.stringify([...inputs, read(ROOT, 'node_modules/jsii-pacmak/package.json'), read(__filename)]);
  const cached = path.join(TOOLS, 'go', `${name}-${createHash('sha256').update(key).digest('hex').slice(0, 12)}`);
  if (fs.existsSync(cached)) return cached;

  writePackage();
  fs.mkdirSync(path.dirname(cached), { recursive: true });
  const draft = fs.mkdtempSync(`${cached}-`);
  try {
    const flags = ['--code-only', '--no-npmignore', '--target', 'go', '--outdir', draft];
    await project.tool(PACMAK, ...flags, project.path(`.${name}`));
    fs.renameSync(path.join(draft, 'go', name), cached);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return cached;
}
