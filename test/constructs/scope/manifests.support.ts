// Gives each test of a file that imports it a new `outdir`, which is not there yet.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { parse } from 'yaml';
import { ArgoApplication, ArgoManifests } from '../../../src';
import { bareStack, WEB } from '../../support/synth';

export let outdir: string;
beforeEach(() => (outdir = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-folder-')), 'apps')));
afterEach(() => {
  jest.restoreAllMocks();
  fs.rmSync(path.dirname(outdir), { recursive: true });
});

export const inFolder = (name: string) => path.join(outdir, name);
export const contents = () =>
  Object.fromEntries(fs.readdirSync(outdir).map((name) => [name, fs.readFileSync(inFolder(name), 'utf8')]));
export const read = (name: string) => parse(contents()[name]);

/** A stack with no provider, and a folder with applications of these names. */
export function folderWith(names: string[], props = {}) {
  const stack = bareStack();
  const gitops = new ArgoManifests(stack, 'gitops', { outdir, ...props });
  for (const name of names) new ArgoApplication(gitops, name, WEB);
  return { stack, gitops };
}
