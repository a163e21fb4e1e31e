// The Go bindings of the Kubernetes provider. The published module is very large, and some module proxies do not serve
// it, so the tests generate the few packages that they need from the npm package, with the generator that made the
// published one.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { PACMAK, Project } from './project';
import { ROOT, TOOLS } from '../../support/programs';

export const PROVIDER_MODULE = 'github.com/cdktf/cdktf-provider-kubernetes-go/kubernetes/v12';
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

/** The folder of the module, which is generated once and kept in .tools/. */
export async function providerModule(project: Project) {
  const folders = usedFolders();
  const inputs = [
    read(SOURCE, 'package.json'),
    read(ROOT, 'node_modules/jsii-pacmak/package.json'),
    read(__filename),
    folders,
  ];
  const cached = path.join(
    TOOLS,
    'go',
    `kubernetes-${createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 12)}`,
  );
  if (fs.existsSync(cached)) return cached;

  const submodules = folders.map((folder) => folder.replace(/-(.)/g, (_, letter) => letter.toUpperCase()));
  const kept = (entries: object) =>
    Object.fromEntries(Object.entries(entries).filter(([fqn]) => submodules.includes(fqn.split('.')[1])));
  const assembly = JSON.parse(read(SOURCE, '.jsii'));
  project.write(
    '.provider/.jsii',
    JSON.stringify({ ...assembly, types: kept(assembly.types), submodules: kept(assembly.submodules) }),
  );
  project.write('.provider/package.json', JSON.stringify({ ...JSON.parse(read(SOURCE, 'package.json')), scripts: {} }));
  project.write(
    '.provider/lib/index.js',
    folders.map((folder, index) => `exports.${submodules[index]} = require('./${folder}');\n`).join(''),
  );
  for (const folder of folders) project.copy(path.join(SOURCE, 'lib', folder), `.provider/lib/${folder}`);
  fs.mkdirSync(project.path('.provider/node_modules'));
  for (const peer of ['cdktf', 'constructs']) {
    fs.symlinkSync(path.join(ROOT, 'node_modules', peer), project.path('.provider/node_modules', peer));
  }

  fs.mkdirSync(path.dirname(cached), { recursive: true });
  const draft = fs.mkdtempSync(`${cached}-`);
  try {
    await project.tool(
      PACMAK,
      '--code-only',
      '--no-npmignore',
      '--target',
      'go',
      '--outdir',
      draft,
      project.path('.provider'),
    );
    fs.renameSync(path.join(draft, 'go/kubernetes'), cached);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return cached;
}
