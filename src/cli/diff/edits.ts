// The lines about what has been edited in the cluster, and about what could not be read there.
import { Report } from './report';
import { Quote } from './wording';
import { describeField } from '../drift/wording';

export interface TitledList {
  readonly title: string;
  readonly lines: string[];
}

/** Those of the lists that are not empty. */
export function liveLists({ edits = [], notChecked = [] }: Report, quote: Quote): TitledList[] {
  const linesOf = (isKept: boolean): string[] =>
    edits.flatMap(({ kind, name, fields }) =>
      fields
        .filter(({ onDeploy }) => (onDeploy === 'kept') === isKept)
        .map((field) => `${kind} ${quote(name)}: ${quote(describeField(field))}`),
    );
  return [
    { title: 'Edits in the cluster that the deploy reverts', lines: linesOf(false) },
    { title: 'Edits in the cluster that the deploy leaves in place', lines: linesOf(true) },
    { title: 'Not checked', lines: notChecked.map(quote) },
  ].filter(({ lines }) => lines.length > 0);
}
