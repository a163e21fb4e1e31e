import { Fn, Lazy, Op, TerraformVariable, Token, Tokenization } from 'cdktf';
import { hcl } from '../../src/terraform/expression';
import { jsonSyntax } from '../../src/terraform/json-syntax';
import { bindTokens } from '../../src/terraform/tokens';
import { capture } from '../../src/values/capture';
import { newStack } from '../support/synth';

const stack = newStack();
const { stringValue: s, numberValue: n, listValue: list } = new TerraformVariable(stack, 'v', {});

// test/cluster/literal-text.test.ts proves with real Terraform that these forms mean what was written.
test.each<[unknown, unknown, string]>([
  ['a "b" \\ ${c} %{d}\n', 'a "b" \\ $${c} %%{d}\n', '"a \\"b\\" \\\\ \\u0024{c} \\u0025{d}\\n"'],
  [s, '${var.v}', 'var.v'],
  [n, '${var.v}', 'var.v'],
  [list, '${var.v}', 'var.v'],
  [`${n}`, '${tostring(var.v)}', 'tostring(var.v)'],
  [`ns-${n}0`, 'ns-${var.v}0', '"ns-${var.v}0"'],
  [`$${s}`, '${"\\u0024"}${var.v}', '"\\u0024${var.v}"'],
  [{ [s]: 1 }, '${{(var.v) = 1}}', '{(var.v) = 1}'],
  [
    { b: [Op.add(n, 1)], a: Token.nullValue() },
    { b: ['${(var.v + 1)}'], a: null },
    '{"a" = null, "b" = [(var.v + 1)]}',
  ],
  [Fn.replace(s, '}', '{'), '${replace(var.v, "}", "{")}', 'replace(var.v, "}", "{")'],
  [Token.asAny('say "${var.v}" $${x}'), 'say "${var.v}" $${x}', '"say \\"${var.v}\\" \\u0024{x}"'],
  [Lazy.stringValue({ produce: () => `\${x}${s}` }), '$${x}${var.v}', '"\\u0024{x}${var.v}"'],
  [Tokenization.stringifyNumber(n), '${var.v}', 'var.v'],
])('case %# in JSON and in HCL', (input, asJson, asHcl) => {
  const value = bindTokens(stack, capture(input));
  expect([jsonSyntax(value), hcl(value)]).toEqual([asJson, asHcl]);
});
