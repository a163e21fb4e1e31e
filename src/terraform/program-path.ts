import * as path from 'node:path';

/** The program that gates run. This file must stay two folders deep, as the library's bundle in lib/bundle is. */
export const PROGRAM_PATH = path.join(__dirname, '../../lib/bin/cdktf-argocd.cjs');
