// The names of a set's applications, as far as they are known without Git, a cluster or a service.
import { TemplateFiller, Piece } from './fill';
import { templatesWithRows } from './known-rows';
import { fieldsPatchMaySet } from './patch';
import { isTree, Manifest, Opaque, valueAt } from '../../values/value';

export interface KnownApplications {
  /** The applications that the set certainly generates. */
  readonly names: string[];
  /** Every other name that the set may generate matches one of these. */
  readonly patterns: RegExp[];
}

export function knownApplications({ spec }: Manifest): KnownApplications {
  if (!isTree(spec) || spec.goTemplate instanceof Opaque || fieldsPatchMaySet(spec)('metadata', 'name')) {
    return { names: [], patterns: [/^.*$/] };
  }
  const filler = new TemplateFiller(spec);
  const names = new Set<string>();
  const patterns = new Set<string>();
  for (const { template, rows } of templatesWithRows(spec)) {
    const text = valueAt(template, ['metadata', 'name']);
    for (const row of rows) {
      const pieces = typeof text === 'string' ? filler.piecesOf(text, row) : undefined;
      if (row.certain && pieces?.every((piece) => 'text' in piece)) {
        names.add(pieces.map((piece) => piece.text).join(''));
      } else {
        patterns.add(pieces ? patternOf(pieces) : '.*');
      }
    }
  }
  return { names: [...names], patterns: [...patterns].map((pattern) => new RegExp(`^${pattern}$`)) };
}

function patternOf(pieces: Piece[]): string {
  return pieces
    .map((piece) => ('text' in piece ? piece.text.replace(/[^\w-]/g, '\\$&') : '.*'))
    .join('')
    .replace(/(?<!\\)(?:\.\*)+/g, '.*');
}
