// Certificates, host keys and GPG keys. No finding quotes their text, which may be a private key given by mistake.
import { X509Certificate } from 'node:crypto';
import { publicKeyIds } from './gpg';
import { SETTINGS_RULES } from './rules';
import { SettingsSubject } from './subject';
import { Finding } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { Path, Value, valueAt } from '../../values/value';
import { checkEachText, entriesOf, findingIf, Mistake } from '../helpers';

export function checkTrust({ props }: SettingsSubject): Finding[] {
  const rootCa = ['sso', 'oidc', 'rootCa'];
  return [
    ...checkCertificates(valueAt(props, rootCa), rootCa),
    ...entriesOf(props.tlsCertificates).flatMap(([host, text]) => [
      ...(/^[\w.-]+$/.test(String(host))
        ? []
        : invalid(
            ['tlsCertificates', host],
            undefined,
            'is not a host name',
            'leave out any scheme, port, path and *',
          )),
      ...checkCertificates(text, ['tlsCertificates', host]),
    ]),
    ...checkEachText(props.knownHosts, (text, index) =>
      findingIf(SETTINGS_RULES.hostKey, ['knownHosts', index], undefined, hostKeysMistake(text)),
    ),
    ...entriesOf(props.gpgKeys).flatMap(([id, text]) =>
      findingIf(SETTINGS_RULES.gpgKey, ['gpgKeys', id], undefined, gpgKeyMistake(String(id), text)),
    ),
  ];
}

function checkCertificates(text: Value | undefined, path: Path): Finding[] {
  if (typeof text !== 'string') return [];
  // Argo CD looks for the marker at the start of a line.
  const blocks = text.split(/^(?=-----BEGIN CERTIFICATE-----)/m).filter((block) => block.startsWith('-----BEGIN CERT'));
  const broken = blocks.findIndex((block) => !isCertificate(block));
  if (blocks.length > 0 && broken < 0) return [];
  return findingIf(SETTINGS_RULES.certificate, path, undefined, [
    blocks.length > 1 ? `has a damaged certificate, number ${broken + 1}` : 'is not a certificate in PEM',
    'give the text of the file, with -----BEGIN CERTIFICATE----- at the start of a line',
  ]);
}

function isCertificate(pem: string): boolean {
  try {
    return Boolean(new X509Certificate(pem));
  } catch {
    return false;
  }
}

function hostKeysMistake(text: string): Mistake | undefined {
  const lines = text.split('\n').map((line) => line.trim());
  const broken = lines.findIndex((line) => line !== '' && !line.startsWith('#') && !isHostKey(line));
  if (broken < 0) return undefined;
  return [
    `${lines.length > 1 ? `in line ${broken + 1} ` : ''}is not a host and its key`,
    'write "<host> <type> <key>", as ssh-keyscan prints it',
  ];
}

/** A key is a series of fields, each after its length. The first is its type. */
function isHostKey(line: string): boolean {
  const [, type, base64 = ''] = line.replace(/^@(cert-authority|revoked)\s+/, '').split(/\s+/);
  const key = Buffer.from(base64, 'base64');
  if (key.toString('base64') !== base64 || key.length < 4) return false;
  let [position, fields] = [0, 0];
  for (; position + 4 <= key.length; fields++) position += 4 + key.readUInt32BE(position);
  return position === key.length && fields > 1 && key.toString('latin1', 4, 4 + key.readUInt32BE(0)) === type;
}

function gpgKeyMistake(id: string, text: Value): Mistake | undefined {
  const ids = typeof text === 'string' ? publicKeyIds(text) : [undefined];
  if (ids.length !== 1) {
    return [
      ids.length ? `has ${ids.length} keys` : 'is not a public key',
      'give what "gpg --armor --export <id>" prints',
    ];
  }
  if (ids[0] === undefined ? /^[\dA-F]{16}$/.test(id) : ids[0] === id) return undefined;
  return [
    'is not under the id of its key, so Argo CD does not use it',
    ids[0] ? `write the id as "${ids[0]}"` : 'write the last 16 digits of its fingerprint, in capitals',
  ];
}
