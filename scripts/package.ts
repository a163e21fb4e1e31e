// Writes the npm tarball to dist/js, the wheel and the sdist to dist/python, and the Go module to dist/go.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Assembly } from './package-assembly';
import { checkArguments } from './package-go';
import { convertDicts } from './package-python';

const ROOT = path.resolve(__dirname, '..');
const DIST = path.join(ROOT, 'dist');
const WINDOWS = process.platform === 'win32';
const assembly: Assembly = JSON.parse(fs.readFileSync(path.join(ROOT, '.jsii'), 'utf8'));
const { name, version } = assembly;

function run(program: string, ...args: string[]): void {
  // The library is compiled already, so packing need not run `prepare`.
  const env = { ...process.env, npm_config_ignore_scripts: 'true' };
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    cwd: ROOT,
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

function buildPython(source: string, venv: string): void {
  const folder = path.join(source, 'src', assembly.targets.python.module);
  const file = path.join(folder, '__init__.py');
  fs.writeFileSync(file, convertDicts(fs.readFileSync(file, 'utf8'), assembly));
  fs.copyFileSync(path.join(__dirname, 'package-structs.py'), path.join(folder, '_structs.py'));
  fs.copyFileSync(path.join(__dirname, 'package-program.py'), path.join(folder, '_jsii/bin', name));

  const python = path.join(venv, WINDOWS ? 'Scripts' : 'bin', 'python');
  run(WINDOWS ? 'python' : 'python3', '-m', 'venv', venv);
  run(python, '-m', 'py_compile', file);
  run(python, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', 'build~=1.2');
  // This makes the sdist, and the wheel from the sdist.
  run(python, '-m', 'build', '--outdir', path.join(DIST, 'python'), source);
}

function buildGo(source: string): void {
  const folder = path.join(source, 'cdktfargocd');
  const names = fs.readdirSync(folder).filter((file) => file.endsWith('.go'));
  const files = new Map(names.map((file) => [file, fs.readFileSync(path.join(folder, file), 'utf8')]));
  for (const [file, code] of checkArguments(files)) fs.writeFileSync(path.join(folder, file), code);
  fs.copyFileSync(path.join(__dirname, 'package-nil.go'), path.join(folder, 'refuse_nil.go'));
  fs.cpSync(source, path.join(DIST, 'go'), { recursive: true });
}

const work = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-package-'));
try {
  fs.rmSync(DIST, { recursive: true, force: true });
  removeStaleOutput();
  // Code only: pacmak's own build would pack the Python before it is changed, and would download every Go dependency.
  run(
    process.execPath,
    require.resolve('jsii-pacmak/bin/jsii-pacmak'),
    '--code-only',
    '--no-npmignore',
    '--outdir',
    work,
  );
  buildPython(path.join(work, 'python'), path.join(work, 'venv'));
  buildGo(path.join(work, 'go'));
  // The name that `npm pack` would give. pacmak's has an @, which npm can take for the start of a version.
  fs.cpSync(path.join(work, 'js', `${name}@${version}.jsii.tgz`), path.join(DIST, 'js', `${name}-${version}.tgz`));
  for (const language of fs.readdirSync(DIST)) {
    for (const file of fs.readdirSync(path.join(DIST, language))) console.log(`dist/${language}/${file}`);
  }
} finally {
  fs.rmSync(work, { recursive: true, force: true });
}
