import { knownApplications } from '../../../src/argocd/application-set/known-applications';
import {
  DEV,
  gen,
  git,
  list,
  matrix,
  merge,
  plain,
  PROD,
  setOf,
  template,
  TOKEN,
} from '../../checks/application-set/support';

const named = (name: unknown) => template({ name });
const folders = git({ directories: [{ path: '*' }] });

test.each<[string, object, string[]]>([
  ['a list', gen(list(DEV, PROD)), ['dev', 'prod']],
  ['a list without goTemplate', { ...gen(list(DEV)), ...plain({ name: 'web-{{ env }}' }) }, ['web-dev']],
  ['a selector', gen({ ...list(DEV, PROD), selector: { matchLabels: PROD } }), ['prod']],
  ['a matrix', { ...gen(matrix(list(DEV), list({ a: 'x' }))), ...named('{{.a}}-{{.env}}') }, ['x-dev']],
  ['a merge', { ...gen(merge(['env'], list(DEV), list({ ...DEV, a: 'x' }))), ...named('{{.a}}') }, ['x']],
  ['Git', named('web.{{ .a }}{{ .b }}'), []],
  ['a list with Git', { ...gen(matrix(list(DEV), folders)), ...named('{{.env}}-{{.path.basename}}') }, []],
  ['a row that Git may not give', gen(matrix(list(DEV), folders)), ['dev']],
  ['a function', { ...gen(list(DEV)), ...named('web-{{ .env | sha1sum }}') }, []],
  ['a token', { ...gen(list(DEV)), ...named(TOKEN) }, []],
  ['a patch that may set the name', { ...gen(list(DEV)), templatePatch: '{{ .patch }}' }, ['dev']],
])('%s', (_, spec, names) => expect(knownApplications(setOf(spec))).toEqual(names));
