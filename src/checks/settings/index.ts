import { checkGeneralSettings } from './general';
import { checkNotificationSettings } from './notifications';
import { checkRbac } from './rbac';
import { checkSecrets } from './secrets';
import { SettingsSubject } from './subject';
import { checkTrust } from './trust';
import { Finding } from '../rule';

/** All that is wrong with one `ArgoSettings`, other than the types of its props. */
export function checkSettings(subject: SettingsSubject): Finding[] {
  const checks = [checkGeneralSettings, checkRbac, checkNotificationSettings, checkTrust, checkSecrets];
  return checks.flatMap((check) => check(subject));
}
