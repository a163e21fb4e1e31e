// Reads the files of a chart, and of the packed sub-charts in it.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { decode } from '../../../yaml/files';
import { Checkout } from '../files';

/** Helm's own limit on the size of an unpacked chart. */
const MAX_UNPACKED_MB = 100;
const TAR_BLOCK = 512;

/** The name and the text of each wanted file among these, those in packed sub-charts included. */
export function readChartFiles(
  checkout: Checkout,
  files: string[],
  isWanted: (name: string) => boolean,
): [name: string, text: string][] {
  let allowance = MAX_UNPACKED_MB * 2 ** 20;

  function visit(name: string, read: () => Buffer): [string, string][] {
    if (!/(^|\/)charts\/[^/]*\.tgz$/.test(name)) return isWanted(name) ? [[name, decode(read()).text]] : [];
    let tar: Buffer;
    try {
      tar = gunzipSync(read(), { maxOutputLength: allowance });
    } catch {
      throw new Error(`${name} is no packed chart, or takes its chart past the limit of ${MAX_UNPACKED_MB} MB`);
    }
    allowance -= tar.length;
    return filesInTar(name, tar).flatMap(([inner, content]) => visit(`${name}/${inner}`, () => content));
  }
  return files.flatMap((file) => visit(checkout.nameOf(file), () => fs.readFileSync(file)));
}

/** The names and contents of the entries of a tar archive. */
function filesInTar(archive: string, tar: Buffer): [name: string, content: Buffer][] {
  const files: [string, Buffer][] = [];
  let longName: string | undefined;
  for (let offset = 0; tar.subarray(offset, offset + TAR_BLOCK).some(Boolean);) {
    const field = (start: number, length: number): string =>
      tar.toString('utf8', offset + start, offset + start + length).split('\0')[0];
    const [type, size] = [field(156, 1), parseInt(field(124, 12), 8)];
    const content = tar.subarray(offset + TAR_BLOCK, offset + TAR_BLOCK + size);
    // Helm and this reader would disagree on where the next entry starts.
    const hasOddSize = type === 'x' ? /^\d+ size=/m.test(content.toString()) : /[1-6]/.test(type) && size > 0;
    if (!(size >= 0) || hasOddSize) throw new Error(`${archive} is no packed chart`);

    // The PAX and GNU formats give a long name in an entry of its own, before the file's.
    if (type === 'x') {
      longName = [...content.toString().matchAll(/^\d+ path=(.*)$/gm)].at(-1)?.[1];
    } else if (type === 'L') {
      longName = content.toString().split('\0')[0];
    } else if (type !== 'K') {
      const name = longName ?? `${field(345, 155)}/${field(0, 100)}`;
      files.push([path.posix.join('.', name.replaceAll('\\', '/')), content]);
      longName = undefined;
    }
    offset += TAR_BLOCK * (1 + Math.ceil(size / TAR_BLOCK));
  }
  return files;
}
