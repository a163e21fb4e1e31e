// The mistakes that stop Argo CD from parsing a Go template.
import { GO_FUNCTIONS } from '../../argocd/application-set/go-functions';
import {
  Action,
  BLOCK_KEYWORDS,
  isComment,
  isFunctionName,
  lexGoTemplate,
  wordsOf,
} from '../../argocd/application-set/go-template';
import { Mistake } from '../helpers';
import { closest } from '../suggest';

export const ESCAPE_FIX = 'or, if the braces are meant for Helm or another tool, write {{`{{ ... }}`}}';

export interface SyntaxMistake {
  /** The action at fault. One of several lines is left out, since it may have run on into a secret. */
  readonly action?: string;
  readonly mistake: Mistake;
}

/** The first mistake of a template. One in which none is found may still be wrong. */
export function goSyntaxMistake(template: string): SyntaxMistake | undefined {
  const openBlocks: Action[] = [];
  const variables = new Set<string>();
  const at = ({ source }: Action, mistake: Mistake): SyntaxMistake => ({
    action: source.includes('\n') ? undefined : source,
    mistake,
  });

  for (const part of lexGoTemplate(template)) {
    if (part.kind === 'unclosed') {
      return { mistake: ['has a placeholder that is never closed', `close it with }}, ${ESCAPE_FIX}`] };
    }
    if (part.kind === 'text' || isComment(part)) continue;
    const mistake = actionMistake(part, variables);
    if (mistake) return at(part, mistake);
    const [first] = wordsOf(part);
    if ((first === 'end' || first === 'else') && openBlocks.length === 0) {
      return at(part, [`has an ${first} outside any block`, 'remove it; a block cannot span two strings']);
    }
    if (first === 'end') openBlocks.pop();
    if (BLOCK_KEYWORDS.includes(first)) openBlocks.push(part);
  }
  const unended = openBlocks.pop();
  return (
    unended && at(unended, ['opens a block that never ends', 'add {{ end }} in the same string, or use templatePatch'])
  );
}

/** `variables` has those that earlier actions have set, and gets those that this one sets. */
function actionMistake(action: Action, variables: Set<string>): Mistake | undefined {
  const { tokens } = action;
  const words = wordsOf(action);
  if (words.length === 0) return ['has an empty placeholder', `name a parameter, ${ESCAPE_FIX}`];
  const assignment = tokens.indexOf('=');
  for (const [index, token] of tokens.entries()) {
    if (token.startsWith('\\')) {
      return [
        'has a backslash in a placeholder',
        'write a string between the braces with backticks, as in {{ index .metadata.labels `env` }}',
      ];
    }
    if (token === '[' || ((token === '-' || token === '/') && /^[$.]\D/.test(tokens[index - 1] ?? ''))) {
      return [
        `has "${token}" in a parameter's name`,
        'use index, as in {{ index .path.segments 0 }} or {{ index .metadata.labels `my-key` }}',
      ];
    }
    const variable = /^\$[^.]+/.exec(token)?.[0];
    if (variable && index < assignment) variables.add(variable);
    if (variable && !variables.has(variable)) {
      return [`uses the variable ${variable}, which it never sets`, `set it in the same string, ${ESCAPE_FIX}`];
    }
    if (!isFunctionName(token) || GO_FUNCTIONS.has(token)) continue;
    // A first word with no argument after it is more likely a parameter without its dot.
    const isCall = token !== words[0] || (words.length > 1 && tokens[index + 1].trim() === '');
    const guess = isCall ? closest(token, GO_FUNCTIONS) : undefined;
    return [
      `calls ${token}, which is not a function`,
      `${guess ? `did you mean ${guess}? Else ` : ''}write .${token} for a parameter, ${ESCAPE_FIX}`,
    ];
  }
  return undefined;
}
