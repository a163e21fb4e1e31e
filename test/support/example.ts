// A copy of one of the TypeScript examples, to run the real cdktf CLI in.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ROOT } from './programs';
import { run } from './run';
import { requireProvider, SELECTED_PROVIDERS } from './versions';

export class Example {
  readonly folder: string;

  constructor(
    readonly name: string,
    parent: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    const home = fs.mkdtempSync(path.join(parent, 'example-'));
    this.folder = path.join(home, name);
    const source = path.join(ROOT, 'examples', name);
    fs.cpSync(source, this.folder, {
      recursive: true,
      filter: (file) => !/^(cdktf\.out|\.gen|apps)$|\.tfstate/.test(path.basename(file)),
    });
    fs.copyFileSync(path.join(ROOT, 'examples/tsconfig.json'), path.join(home, 'tsconfig.json'));
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(home, 'node_modules'));
    fs.mkdirSync(path.join(this.folder, 'node_modules'));
    fs.symlinkSync(ROOT, path.join(this.folder, 'node_modules/cdktf-argocd'));
    const version = SELECTED_PROVIDERS.at(-1);
    if (version) requireProvider(path.join(this.folder, 'cdktf.out/stacks', name), version);
  }

  async cdktf(...args: string[]) {
    const env = { ...this.env, PATH: [path.join(ROOT, 'node_modules/.bin'), this.env.PATH].join(path.delimiter) };
    return (await run('cdktf', [...args, '--no-color'], { cwd: this.folder, env })).output;
  }

  /** A file that `cdktf synth` wrote. */
  read(file: string) {
    return fs.readFileSync(path.join(this.folder, 'cdktf.out/stacks', this.name, file), 'utf8');
  }

  /** The warnings of the last synth. */
  warnings() {
    return JSON.parse(this.read('../../manifest.json')).stacks[this.name].annotations;
  }

  edit(before: string, after: string) {
    const file = path.join(this.folder, 'main.ts');
    const text = fs.readFileSync(file, 'utf8');
    if (!text.includes(before)) throw new Error(`${this.name} has no ${before}`);
    fs.writeFileSync(file, text.replace(before, after));
  }
}
