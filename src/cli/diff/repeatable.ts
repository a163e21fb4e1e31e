// Rewrites a Helm template so that each random function gives a text made of its arguments alone. A random field that
// then comes out the same on both sides of a diff has the same inputs. Nothing that is rendered this way is printed.

const STRING_OR_COMMENT = /"(?:\\.|[^"\\])*"|`[^`]*`|'(?:\\.|[^'\\])'|\/\*[^]*?\*\//.source;
const ACTION = new RegExp(`(?<=\\{\\{)(?:${STRING_OR_COMMENT}|[^"\`])*?(?=(?:\\s-)?\\}\\})`, 'g');
const TOKEN = new RegExp(`${STRING_OR_COMMENT}|[\\w.$]+|[^]`, 'g');

const TEXT_FUNCTION = /^(rand(Alpha|AlphaNum|Ascii|Numeric|Bytes)|bcrypt|htpasswd|encryptAES|genPrivateKey|shuffle)$/;
const CERTIFICATE_FUNCTION = /^gen(CA|SelfSignedCert|SignedCert)(WithKey)?$/;

export function withoutRandomness(template: string): string {
  return template.replace(ACTION, (action) => rewrite(action.match(TOKEN) ?? []));
}

function rewrite(tokens: string[]): string {
  const start = tokens.findIndex((token) => CERTIFICATE_FUNCTION.test(token));
  if (start < 0) return tokens.map(replacementOf).join('');
  const end = endOfCommand(tokens, start);
  const part = (name: string): string =>
    `"${name}" (list "${name}" "${tokens[start]}" ${rewrite(tokens.slice(start + 1, end))} | toJson | sha256sum)`;
  return `${rewrite(tokens.slice(0, start))}dict ${part('Cert')} ${part('Key')} ${rewrite(tokens.slice(end))}`;
}

function replacementOf(token: string): string {
  if (TEXT_FUNCTION.test(token)) return `cat "${token}"`;
  if (token === 'randInt') return 'add';
  if (token === 'uuidv4') return '"uuidv4"';
  return token.replace(/^now\b/, '(toDate "2006" "2000")');
}

function endOfCommand(tokens: string[], start: number): number {
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    if (depth === 0 && (tokens[at] === '|' || tokens[at] === ')')) return at;
    depth += Number(tokens[at] === '(') - Number(tokens[at] === ')');
  }
  return tokens.length;
}
