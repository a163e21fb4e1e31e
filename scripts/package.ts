// Writes the npm tarball to dist/js, the wheel and the sdist to dist/python, and the Go module to dist/go, for each
// edition: cdktf-argocd and cdktn-argocd.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Assembly } from './package-assembly';
import { writeCdktnProject } from './package-cdktn';
import { checkArguments } from './package-go';
import { convertDicts } from './package-python';

const ROOT = path.resolve(__dirname, '..');
const DIST = path.join(ROOT, 'dist');
const WINDOWS = process.platform === 'win32';

const read = (...names: string[]): string => fs.readFileSync(path.join(...names), 'utf8');

function run(cwd: string, program: string, ...args: string[]): void {
  // The library is compiled already, so packing need not run `prepare`.
  const env = { ...process.env, npm_config_ignore_scripts: 'true' };
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    maxBuffer: Infinity,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${error?.message ?? stdout + stderr}`);
}

/** The compiler leaves in lib/ what it once made from a file that is gone. */
function removeStaleOutput(): void {
  const lib = path.join(ROOT, 'lib');
  for (const file of fs.readdirSync(lib, { recursive: true, encoding: 'utf8' })) {
    const source = file.replace(/\.(js|d\.ts)$/, '.ts');
    if (source !== file && !fs.existsSync(path.join(ROOT, 'src', source))) fs.rmSync(path.join(lib, file));
  }
}

/** A Python with the package `build`, in a new virtual environment. */
function pythonForBuilds(venv: string): string {
  const python = path.join(venv, WINDOWS ? 'Scripts' : 'bin', 'python');
  run(ROOT, WINDOWS ? 'python' : 'python3', '-m', 'venv', venv);
  run(ROOT, python, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', 'build~=1.2');
  return python;
}

function buildPython(source: string, assembly: Assembly, python: string): void {
  const { module } = assembly.targets.python;
  const folder = path.join(source, 'src', module);
  const file = path.join(folder, '__init__.py');
  fs.writeFileSync(file, convertDicts(read(file), assembly));
  fs.copyFileSync(path.join(__dirname, 'package-structs.py'), path.join(folder, '_structs.py'));
  const program = read(__dirname, 'package-program.py').replace('cdktf_argocd', module);
  for (const command of Object.keys(assembly.bin)) fs.writeFileSync(path.join(folder, '_jsii/bin', command), program);

  run(source, python, '-m', 'py_compile', file);
  // This makes the sdist, and the wheel from the sdist.
  run(source, python, '-m', 'build', '--outdir', path.join(DIST, 'python'));
}

function buildGo(source: string, assembly: Assembly): void {
  const folder = path.join(source, assembly.targets.go.packageName);
  const names = fs.readdirSync(folder).filter((file) => file.endsWith('.go'));
  const files = new Map(names.map((file) => [file, read(folder, file)]));
  for (const [file, code] of checkArguments(files)) fs.writeFileSync(path.join(folder, file), code);
  const framework = assembly.name.replace('-argocd', '');
  fs.writeFileSync(
    path.join(folder, 'refuse_nil.go'),
    read(__dirname, 'package-nil.go').replaceAll('cdktf', framework),
  );
  fs.cpSync(source, path.join(DIST, 'go'), { recursive: true });
}

/** Packs a compiled project for the three languages. `generated` is a folder for the code that jsii-pacmak writes. */
function pack(project: string, generated: string, python: string): void {
  const assembly: Assembly = JSON.parse(read(project, '.jsii'));
  const { name, version } = assembly;
  // Code only: pacmak's own build would pack the Python before it is changed, and would download every Go dependency.
  const pacmak = require.resolve('jsii-pacmak/bin/jsii-pacmak');
  run(project, process.execPath, pacmak, '--code-only', '--no-npmignore', '--outdir', generated);
  buildPython(path.join(generated, 'python'), assembly, python);
  buildGo(path.join(generated, 'go'), assembly);
  // The name that `npm pack` would give. pacmak's has an @, which npm can take for the start of a version.
  const tarball = path.join(generated, 'js', `${name}@${version}.jsii.tgz`);
  fs.cpSync(tarball, path.join(DIST, 'js', `${name}-${version}.tgz`));
}

function compile(project: string): void {
  run(project, process.execPath, require.resolve('jsii/bin/jsii'), '--silence-warnings=reserved-word');
  run(project, process.execPath, 'scripts/bundle-library.js');
  run(project, process.execPath, 'scripts/bundle-program.js');
}

const work = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-package-'));
try {
  fs.rmSync(DIST, { recursive: true, force: true });
  removeStaleOutput();
  const python = pythonForBuilds(path.join(work, 'venv'));
  pack(ROOT, path.join(work, 'generated/cdktf'), python);

  const cdktnProject = writeCdktnProject(ROOT, path.join(work, 'source'));
  compile(cdktnProject);
  pack(cdktnProject, path.join(work, 'generated/cdktn'), python);

  for (const language of fs.readdirSync(DIST)) {
    for (const file of fs.readdirSync(path.join(DIST, language))) console.log(`dist/${language}/${file}`);
  }
} finally {
  fs.rmSync(work, { recursive: true, force: true });
}
