/** YAML text with a placeholder, the row's text for it, and whether that fails to arrive as the value of `a`. */
export const YAML_CASES: [yaml: string, text: string, changed: boolean][] = [
  ['a: "{{ .msg }}"', 'C:\\new', true],
  ['a: "{{ .msg }}"', 'say "hi"', true],
  ['a: "{{ .msg }}"', 'b: c # d', false],
  ["a: '{{ .msg }}'", "it's", true],
  ["a: '{{ .msg }}'", 'C:\\new', false],
  ['a: {{ .msg }}', 'b: c', true],
  ['a: {{ .msg }}', 'b # c', true],
  ['a: {{ .msg }}', '1.10', true],
  ['a: {{ .msg }}', 'no', true],
  ['a: {{ .msg }}', '*.example.com', true],
  ['a: {{ .msg }}', '3', false],
  ['a: {{ .msg }}', 'https://example.com/a?b=c', false],
  ['a: |-\n  {{ .msg }}', 'one\ntwo', true],
  ['a: |-\n  {{ .msg }}', 'say "hi": C:\\new', false],
  ['a: {{ .msg | quote }}', 'say "hi": C:\\new', false],
  ['a: {{ toJson .msg }}', 'one\ntwo', false],
];

export const GO_ROW = { env: 'dev', a: { b: 'c' }, n: 3, on: true, list: ['x', 'yz'] };

/** A Go template and what it gives for that row, if that can be worked out at synth. */
export const GO_CASES: [template: string, text: string | undefined][] = [
  ['{{ .a.b }}-{{ $.n }}-{{ .on }}', 'c-3-true'],
  ['x {{- .env -}} y {{/* note */}}{{ $v := 1 }}', 'xdevy '],
  ['{{ .env | upper }}', undefined],
  ['{{ if .on }}a{{ end }}', undefined],
  ['{{ range .list }}{{ . }}{{ end }}', undefined],
  ['{{ .env | sha1sum }}', undefined],
  ['{{ .token }}', undefined],
  ['{{ (.a).b }}', undefined],
];
