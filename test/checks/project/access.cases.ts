// Roles, sync windows and signatures, in the form of the other cases of a project.
import { textOf, token } from './support';

export const KEY = '4AEE18F83AFDEB23';
export const NIGHT = { kind: 'deny', schedule: '0 22 * * *', duration: '8h', applications: ['*'] };

export const role = (fields: object) => ({ roles: [{ name: 'ci', ...fields }] });
export const policy = (rest: string, holder = 'proj:team:ci') => role({ policies: [`p, ${holder}, ${rest}`] });
export const window = (fields: object) => ({ syncWindows: [{ ...NIGHT, ...fields }] });
export const gpg = (mode: string, key = KEY, urls = ['*']) => ({
  sourceIntegrity: { git: { policies: [{ repos: urls.map((url) => ({ url })), gpg: { mode, keys: [key] } }] } },
});

export const ACCESS_CASES: [string, string, object, object][] = [
  ['invalid-role-name', 'with a letter or digit at each end', role({ name: 'ci_' }), role({ name: 'C_i-1' })],
  ['invalid-role-name', 'ignores every role of the project', role({ name: 'a,b' }), role({ name: 'a-b' })],
  ['invalid-role-group', 'has a comma', role({ groups: ['CN=a,DC=b'] }), role({ groups: ['"CN=a,DC=b"'] })],
  ['invalid-role-group', 'is empty', role({ groups: ['""'] }), role({ groups: ['a'] })],
  [
    'invalid-role-group',
    'has a double quote, a tab or a line break',
    role({ groups: ['a\nb'] }),
    role({ groups: ['org:my team'] }),
  ],
  ['invalid-role-group', 'starts or ends with a space', role({ groups: ['a '] }), role({ groups: [token()] })],
  [
    'invalid-role-policy',
    'must be six parts',
    policy('applications, get, team/*'),
    role({ policies: ['p,proj:team:ci,logs,get,team/*,deny'] }),
  ],
  [
    'invalid-role-policy',
    'must be six parts',
    role({ policies: ['g, proj:team:ci, logs, get, team/*, deny'] }),
    role({ policies: [textOf('p, ', token())] }),
  ],
  [
    'invalid-role-policy',
    'a line break out of place',
    policy('applications, action/a\nb, team/*, allow'),
    policy('applications, action/a b, team/*, allow'),
  ],
  [
    'invalid-role-policy',
    'has a double quote',
    policy('applications, action/a"b, team/*, allow'),
    policy('applications, "action/a""b", team/*, allow'),
  ],
  [
    'invalid-role-policy',
    'has a double quote',
    role({ policies: [textOf('p, proj:team:ci, logs, get, team/"', token(), ', allow')] }),
    role({ policies: [textOf(token(), ', proj:team:ci, logs, get, team/*, allow')] }),
  ],
  [
    'doubtful-role-policy',
    'is not one policy',
    role({ policies: ['g, admins, proj:team:ci'] }),
    policy('applications, rollback, team/*, allow'),
  ],
  [
    'doubtful-role-policy',
    'is not one of this project',
    policy('applications, get, team/https://a/*, allow'),
    policy('repositories, get, team/https://git.example.com/*, allow'),
  ],
  [
    'doubtful-role-policy',
    'make its second part "proj:team:ci"',
    policy('logs, get, team/*, allow', 'proj:team:cd'),
    policy('logs, get, team/*, allow'),
  ],
  [
    'doubtful-role-policy',
    'did you mean "applications"?',
    policy('application, get, team/*, allow'),
    policy('applicationsets, get, team/*, allow'),
  ],
  [
    'doubtful-role-policy',
    'has an unknown action',
    policy('applications, action, team/*, allow'),
    policy('applications, action/apps/Deployment/restart, team/*, allow'),
  ],
  [
    'doubtful-role-policy',
    'has an unknown action',
    policy('applications, sync/*, team/*, allow'),
    policy('applications, delete/*/Pod/*, team/*, allow'),
  ],
  [
    'doubtful-role-policy',
    'write "team/<name>"',
    policy('applications, get, */*, allow'),
    policy('applications, get, *, allow'),
  ],
  [
    'doubtful-role-policy',
    'is not one of this project',
    policy('applications, get, team/a/b/c, allow'),
    policy('applications, get, team/apps-ns/*, allow'),
  ],
  [
    'doubtful-role-policy',
    'is not one of this project',
    policy('applications, get, teams/a, allow'),
    policy('applications, *, team/a.b_c, allow'),
  ],
  [
    'doubtful-role-policy',
    'has an unknown effect',
    policy('exec, create, team/*, allow\n'),
    policy('exec, create, team/*,  deny '),
  ],
  [
    'doubtful-role-policy',
    'has an unknown action',
    role({ policies: [textOf('p, proj:team:ci, logs, read, team/', token(), ', allow')] }),
    role({ policies: [textOf('p, proj:team:ci, logs, ', token(), ', team/*, allow')] }),
  ],
  ['doubtful-sync-window', 'is neither "allow" nor "deny"', window({ kind: 'Deny' }), window({ kind: 'allow' })],
  [
    'invalid-sync-window',
    'must have five fields',
    window({ schedule: '@daily' }),
    window({ schedule: 'CRON_TZ=UTC  0 0 * * *' }),
  ],
  ['invalid-sync-window', 'must have five fields', window({ schedule: undefined }), window({ schedule: token() })],
  [
    'invalid-sync-window',
    'day of the week values or ranges from 0 to 6',
    window({ schedule: '0 0 * * 7' }),
    window({ schedule: '0 0 ? JAN-mar Sun,6' }),
  ],
  [
    'invalid-sync-window',
    'day of the month values',
    window({ schedule: '0 0 L * *' }),
    window({ schedule: '59 23 31 12 *' }),
  ],
  [
    'invalid-sync-window',
    'a range in its hour that runs backwards',
    window({ schedule: '0 22-2 * * *' }),
    window({ schedule: '0 22-23,0-2 * * *' }),
  ],
  [
    'invalid-sync-window',
    'a step in its minute',
    window({ schedule: '*/0 * * * *' }),
    window({ schedule: '*/15 1/2 1-9/3 * *' }),
  ],
  [
    'invalid-sync-window',
    "'spec.syncWindows[0].duration'",
    window({ duration: '2d' }),
    window({ duration: '1.5h30m' }),
  ],
  ['invalid-sync-window', "'spec.syncWindows[0].duration'", window({ duration: '60' }), window({ duration: '60s' })],
  [
    'doubtful-sync-window',
    'more than 255 bytes',
    window({ description: 'é'.repeat(128) }),
    window({ description: 'e'.repeat(255) }),
  ],
  [
    'doubtful-sync-window',
    'covers nothing',
    window({ applications: undefined }),
    window({ applications: undefined, clusters: token() }),
  ],
  ['doubtful-sync-window', 'never comes', window({ schedule: '0 0 30 feb *' }), window({ schedule: '0 0 29 feb *' })],
  ['doubtful-sync-window', 'always open', window({ schedule: '0 0 31 4,6 ?' }), window({ schedule: '0 0 31 4,6 mon' })],
  ['doubtful-sync-window', 'never comes', window({ schedule: '0 0 31 2-6/2 *' }), window({ schedule: '0 0 31 2/2 *' })],
  ['doubtful-sync-window', 'never comes', window({ schedule: ', 0 * * *' }), window({ schedule: '0, 0 30 2 */2' })],
  ['doubtful-sync-window', 'never opens', window({ duration: '0h' }), window({ duration: '1s' })],
  ['doubtful-sync-window', 'never opens', window({ duration: '-1h' }), window({ duration: '+1h' })],
  [
    'doubtful-sync-window',
    'has the character "/"',
    window({ applications: ['argocd/web'] }),
    window({ applications: ['web.v2-*'] }),
  ],
  [
    'doubtful-sync-window',
    'has the character " "',
    window({ applications: ['{a, b}'] }),
    window({ applications: ['{a,b}'] }),
  ],
  [
    'doubtful-sync-window',
    'inverts nothing here',
    window({ namespaces: ['!dev'] }),
    window({ namespaces: ['[!d]*', ''] }),
  ],
  [
    'doubtful-sync-window',
    'inverts nothing here',
    window({ clusters: ['!dev'] }),
    window({ clusters: ['Dev (EU)', 'https://*'] }),
  ],
  ['doubtful-sync-window', 'is a malformed glob', window({ clusters: ['[a-z0-9]*'] }), window({ clusters: [token()] })],
  ['doubtful-sync-window', 'is empty', window({ applications: [''] }), window({ applications: ['*'] })],
  [
    'unknown-time-zone',
    'starts with an unknown time zone',
    window({ schedule: 'TZ=Atlantis 0 0 * * *' }),
    window({ schedule: 'TZ=Asia/Tokyo 0 0 * * *' }),
  ],
  [
    'unknown-time-zone',
    'read the schedule as UTC',
    window({ timeZone: 'Europe/Atlantis' }),
    window({ timeZone: 'America/Port-au-Prince' }),
  ],
  ['unknown-time-zone', 'in its own case', window({ timeZone: 'europe/berlin' }), window({ timeZone: 'Asia/Kolkata' })],
  ['unknown-time-zone', 'got "PST"', window({ timeZone: 'PST' }), window({ timeZone: 'CET' })],
  [
    'invalid-gpg-key',
    'signatureKeys[0].keyID',
    { signatureKeys: [{ keyID: `0x${KEY}` }] },
    { signatureKeys: [{ keyID: 'a'.repeat(24) + KEY }] },
  ],
  ['invalid-gpg-key', 'gpg.keys[0]', gpg('head', KEY.slice(8)), gpg('head')],
  ['invalid-gpg-mode', 'got "HEAD"', gpg('HEAD'), gpg('none')],
  [
    'signature-keys-ignored',
    'is ignored beside sourceIntegrity',
    { ...gpg('strict'), signatureKeys: [{ keyID: KEY }] },
    gpg('strict'),
  ],
];
