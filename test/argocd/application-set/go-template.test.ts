import {
  Action,
  fieldChainAt,
  lexGoTemplate,
  printsValue,
  wordsOf,
} from '../../../src/argocd/application-set/go-template';

const actionOf = (template: string) => lexGoTemplate(template)[1] as Action;

test.each<[string, string[]]>([
  ['{{ .a.b | f "}}" `}}` \'}\' }}', ['.a.b', '|', 'f', '"}}"', '`}}`', "'}'"]],
  ['{{- $v := add $.n $v.a 1.5 -3   -}}', ['$v', ':', '=', 'add', '$.n', '$v.a', '1.5', '-', '3']],
  ["{{- /* it's }} */ -}}", ["/* it's }} */"]],
  ['{{ f \\"a\\" }}', ['f', '\\"a\\" ']],
])('the words of %s', (template, words) => expect(wordsOf(actionOf(template))).toEqual(words));

test.each(['a {{ .b', 'a {{ "b }}', 'a {{/* b }}'])('%s is never closed', (template) => {
  expect(lexGoTemplate(template)[1]).toEqual({ kind: 'unclosed', source: template.slice(2) });
});

test('a dash trims only the white space that Go trims', () => {
  const texts = lexGoTemplate('a\u00a0 \n{{- 1 -}}\t b {{-1}} ').filter((part) => part.kind === 'text');
  expect(texts.map(({ printed }) => printed)).toEqual(['a\u00a0', 'b ', ' ']);
});

test('the parts of any text join to that text', () => {
  const pieces = ['{{', '}}', '{{- ', ' -}}', '"', '`', '\\', '/*', '*/', ' ', '.a', '\n', '{', 'é'];
  for (let number = 0; number < pieces.length ** 4; number += 7) {
    const digits = [...number.toString(pieces.length)].map((digit) => parseInt(digit, pieces.length));
    const template = `{{${digits.map((digit) => pieces[digit]).join('')}}}`;
    const sources = lexGoTemplate(template).map((part) =>
      part.kind === 'action' ? part.open + part.tokens.join('') + part.close : part.source,
    );
    expect(sources.join('')).toBe(template);
  }
});

test('a field after a parenthesis is no parameter', () => {
  const action = actionOf('{{(.a.b).c}}');
  expect([1, 3].map((index) => fieldChainAt(action, index))).toEqual([{ variable: '', keys: ['a', 'b'] }, undefined]);
});

test('comments, assignments and keywords print nothing', () => {
  const templates = ['{{/* a */}}', '{{ $a := 1 }}', '{{ if .a }}', '{{ eq .a "=" }}'];
  expect(templates.map((template) => printsValue(actionOf(template)))).toEqual([false, false, false, true]);
});
