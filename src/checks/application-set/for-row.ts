import { Row } from '../../argocd/application-set/row';
import { formatPath } from '../../values/pointer';

/** The words that name a row before a problem, with a space after them, or none if it comes from no list. */
export function forRow({ elements }: Row, others = 0): string {
  if (elements.length === 0) return '';
  return `for the row at ${elements.map(formatPath).join(' with ')}${others ? `, and for ${others} more,` : ''} `;
}
