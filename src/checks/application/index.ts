import { ANNOTATION_RULES, checkArgoAnnotations } from './annotations';
import { checkDestination, DESTINATION_RULES } from './destination';
import { DIRECTORY_RULES } from './directory';
import { HELM_RULES } from './helm';
import { PARAMETER_RULES } from './helm-parameters';
import { checkHistory, HISTORY_RULES } from './history';
import { checkHydrator, HYDRATOR_RULES } from './hydrator';
import { checkIgnoreDifferences, IGNORE_RULES } from './ignore-differences';
import { checkInstance, INSTANCE_RULES } from './instance';
import { KUSTOMIZE_RULES } from './kustomize';
import { LOCATION_RULES } from './location';
import { PLUGIN_RULES } from './plugin';
import { REF_RULES } from './refs';
import { SHARED_RULES } from './shared';
import { checkSources, SOURCE_RULES } from './sources';
import { checkSyncOptions, SYNC_OPTION_RULES } from './sync-options';
import { checkSyncPolicy, SYNC_POLICY_RULES } from './sync-policy';
import { VALUE_FILE_RULES } from './value-files';
import { VARIABLE_RULES } from './variables';
import { Rule, Suite } from '../rule';

export const APPLICATION: Suite = {
  title: 'Applications',
  rules: [
    INSTANCE_RULES,
    HISTORY_RULES,
    DESTINATION_RULES,
    SOURCE_RULES,
    LOCATION_RULES,
    REF_RULES,
    HELM_RULES,
    VALUE_FILE_RULES,
    PARAMETER_RULES,
    KUSTOMIZE_RULES,
    DIRECTORY_RULES,
    PLUGIN_RULES,
    VARIABLE_RULES,
    SHARED_RULES,
    HYDRATOR_RULES,
    SYNC_POLICY_RULES,
    SYNC_OPTION_RULES,
    IGNORE_RULES,
    ANNOTATION_RULES,
  ].flatMap((rules) => Object.values<Rule>(rules)),
  checks: [
    checkInstance,
    checkHistory,
    checkDestination,
    checkSources,
    checkHydrator,
    checkSyncPolicy,
    checkSyncOptions,
    checkIgnoreDifferences,
    checkArgoAnnotations,
  ],
};
