// Argo CD validates a project only in its own API server, which a project that is applied through Kubernetes never
// passes. So most mistakes here stop no sync, and are warnings.
import { checkAccounts, ACCOUNT_RULE } from './accounts';
import { DUPLICATE } from './duplicates';
import { checkIntegrity, INTEGRITY_RULES } from './integrity';
import { POLICY_RULES } from './policies';
import { checkResourceLists, RESOURCE_RULE } from './resource-lists';
import { checkRestrictions, RESTRICTION_RULES } from './restrictions';
import { checkRoles, ROLE_RULES } from './roles';
import { checkWindows, WINDOW_RULES } from './windows';
import { Suite } from '../rule';

export const PROJECT: Suite = {
  title: 'Projects',
  rules: [
    DUPLICATE,
    ...Object.values(RESTRICTION_RULES),
    RESOURCE_RULE,
    ACCOUNT_RULE,
    ...Object.values(ROLE_RULES),
    ...Object.values(POLICY_RULES),
    ...Object.values(WINDOW_RULES),
    ...Object.values(INTEGRITY_RULES),
  ],
  checks: [checkRestrictions, checkResourceLists, checkAccounts, checkRoles, checkWindows, checkIntegrity],
};
