// Argo CD joins the roles, policies and groups of a project into one CSV text. If it cannot read a line, it drops the
// whole text. The global policy has the same form, and there such a line stops argocd-server.
import { text as textOf } from '../values/operations';
import { Value } from '../values/value';

/** What follows for a project whose text Argo CD cannot read, as the end of a problem. */
export const DROPS_ALL_POLICIES = 'so Argo CD ignores every role of the project';

const FIELD = /\s*(?:"((?:[^"]|"")*)"|([^",\s][^",]*|))(,|$)/y;

/** Whether Argo CD can read each line of the text as a policy, a group or a comment. */
export function isReadable(text: string): boolean {
  return text
    .split('\n')
    .map((line) => line.trim())
    .every((line) => {
      if (line === '' || line.startsWith('#')) return true;
      const fields = fieldsOf(line) ?? [];
      return (fields[0] === 'p' && fields.length === 6) || (fields[0] === 'g' && fields.length === 3);
    });
}

/** The fields of a line as Go's CSV reader gives them, or nothing if a quote is out of place. */
export function fieldsOf(line: string): string[] | undefined {
  const reader = new RegExp(FIELD);
  const fields: string[] = [];
  for (let match = reader.exec(line); match; match = reader.exec(line)) {
    const [, quoted, bare, separator] = match;
    fields.push(quoted ?? bare);
    if (separator === '') return fields;
  }
  return undefined;
}

/** The subject of a global role's policies, from its name. A name that is a subject already stays. */
export function globalSubject(name: Value): Value {
  if (typeof name !== 'string') return textOf('role:', name);
  return /^(role|proj):/.test(name) ? name : `role:${name}`;
}
