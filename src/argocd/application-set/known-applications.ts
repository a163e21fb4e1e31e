// The names of a set's applications, as far as they are known without Git, a cluster or a service.
import { TemplateFiller } from './fill';
import { templatesWithRows } from './known-rows';
import { isTree, Manifest, Opaque, valueAt } from '../../values/value';

/** Each name that plain placeholders give, also from a row that Git or a cluster may yet rule out. */
export function knownApplications({ spec }: Manifest): string[] {
  if (!isTree(spec) || spec.goTemplate instanceof Opaque) return [];
  const filler = new TemplateFiller(spec);
  const names = templatesWithRows(spec).flatMap(({ template, rows }) => {
    const text = valueAt(template, ['metadata', 'name']);
    if (typeof text !== 'string') return [];
    return rows.flatMap((row) => {
      const pieces = filler.piecesOf(text, row);
      return pieces?.every((piece) => 'text' in piece) ? pieces.map((piece) => piece.text).join('') : [];
    });
  });
  return [...new Set(names)];
}
