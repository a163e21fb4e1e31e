import { checkGeneralSettings } from './general';
import { checkNotificationSettings } from './notifications';
import { checkRbac } from './rbac';
import { SETTINGS_RULES } from './rules';
import { checkSecrets } from './secrets';
import { SettingsSubject } from './subject';
import { checkTrust } from './trust';
import { Finding, Suite } from '../rule';

/** The two rules about other objects are checked with the rest of their subject. */
export const SETTINGS: Suite = { title: "Argo CD's own settings", rules: Object.values(SETTINGS_RULES), checks: [] };

/** All that is wrong with one `ArgoSettings`, other than the types of its props. */
export function checkSettings(subject: SettingsSubject): Finding[] {
  const checks = [checkGeneralSettings, checkRbac, checkNotificationSettings, checkTrust, checkSecrets];
  return checks.flatMap((check) => check(subject));
}
