// The one list of judges. `check`, `diff` and `validate` all run it.
import { Judge } from './judge';
import { judgeOwners } from './owners';
import { judgePermissions } from './permissions';
import { judgeValues } from './values/judge';
import { RENDERED_RULES } from '../../checks/rendered';
import { Rule } from '../../findings/finding';
import { judgeByDryRun } from '../dry-run/judge';

/** A judge is not run for an application that skips all of its rules. They are in checks/rendered.ts. */
export const JUDGES: { readonly rules: Rule[]; readonly judge: Judge }[] = [
  { rules: [RENDERED_RULES.deadValue], judge: judgeValues },
  { rules: [RENDERED_RULES.notPermitted], judge: judgePermissions },
  { rules: [RENDERED_RULES.twoOwners], judge: judgeOwners },
  { rules: [RENDERED_RULES.refused], judge: judgeByDryRun },
];
