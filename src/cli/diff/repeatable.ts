// Rewrites a Helm template so that each random function gives a text made of its arguments alone. A random field that
// then comes out the same on both sides of a diff has the same inputs. Nothing that is rendered this way is printed.
import { endOfCommand, mapActions } from '../../argocd/application-set/go-template';

const TEXT_FUNCTION = /^(rand(Alpha|AlphaNum|Ascii|Numeric|Bytes)|bcrypt|htpasswd|encryptAES|genPrivateKey|shuffle)$/;
const CERTIFICATE_FUNCTION = /^gen(CA|SelfSignedCert|SignedCert)(WithKey)?$/;

export function withoutRandomness(template: string): string {
  return mapActions(template, ({ tokens }) => rewrite(tokens));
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
  return token === 'now' ? '(toDate "2006" "2000")' : token;
}
