// The names of a set's applications, as far as they are known without Git, a cluster or a service.
import { TemplateFiller, Piece } from './fill';
import { ANY_ROW } from './typical-rows';
import { reachOfPatch } from './patch';
import { templatesWithRows } from './rows';
import { isTree, Manifest, Opaque, valueAt } from '../../values/value';

export interface KnownApplications {
  /** The applications that the set certainly generates. */
  readonly names: string[];
  /** Every other name that the set may generate matches one of these. */
  readonly patterns: RegExp[];
}

export function knownApplications({ spec }: Manifest): KnownApplications {
  if (!isTree(spec) || spec.goTemplate instanceof Opaque || reachOfPatch(spec)('metadata', 'name')) {
    return { names: [], patterns: [/^.*$/] };
  }
  const filler = new TemplateFiller(spec);
  const names = new Set<string>();
  const patterns = new Set<string>();
  for (const { template, rows } of templatesWithRows(spec)) {
    const text = valueAt(template, ['metadata', 'name']);
    for (const row of rows.length < 10_000 ? rows : [...rows, ANY_ROW]) {
      const { value, texts } = filler.fill(text ?? null, row);
      if (typeof value === 'string' && row.certain) names.add(value);
      else if (typeof text !== 'string') patterns.add('.*');
      else patterns.add(patternOf(texts[0]?.pieces ?? [{ kind: 'literal', text }]));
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
