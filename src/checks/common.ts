import { checkObjectFields, FIELD_RULES } from './fields';
import { checkFinalizers, FINALIZER_RULES } from './finalizers';
import { checkMetadata, METADATA_RULES } from './metadata';
import { checkNotifications, NOTIFICATION_RULES } from './notifications';
import { Rule, Suite } from './rule';
import { checkSubscriptions } from './settings/subscriptions';
import { checkSize, SIZE_RULES } from './size';
import { checkText, TEXT_RULES } from './text';
import { VERSION_RULES } from './versions';

export const COMMON: Suite = {
  title: 'Every object',
  rules: [
    FIELD_RULES,
    VERSION_RULES,
    METADATA_RULES,
    FINALIZER_RULES,
    NOTIFICATION_RULES,
    TEXT_RULES,
    SIZE_RULES,
  ].flatMap((rules) => Object.values<Rule>(rules)),
  checks: [
    checkObjectFields,
    checkMetadata,
    checkFinalizers,
    checkNotifications,
    checkSubscriptions,
    checkText,
    checkSize,
  ],
};
