// The objects of a `cdktf.out`, of a stack's folder, or of a YAML file.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { asAuthored, Declared, Input, isArgoObject, joinInputs } from './declared';
import { declaresArgoObject } from './folder';
import { findStacks, loadStack } from './stack';
import { Loaded, loadText } from '../../argocd/documents/load';
import { Finding, Rule } from '../../findings/finding';
import { describeFinding } from '../../findings/message';
import { numberExpressions } from '../../values/unknown';
import { decode } from '../../yaml/files';
import { INCLUDE_RULES } from '../../yaml/rules';

const ARGO_API = /^apiVersion: *["']?argoproj\.io\//m;

/** A YAML file that two PATHs have is parsed once, and an expression gets the same number in all. */
export class InputLoader {
  private readonly expressionNumbers = new Map<string, number>();
  private readonly files = new Map<string, Input>();

  /** Reads stacks, or one file. */
  public load(start: string): Input {
    const stacks = findStacks(start);
    if (stacks.length === 0) return this.loadFile(decode(fs.readFileSync(start)).text, start, path.basename(start));
    const input = joinInputs(stacks.map(loadStack));
    return { ...input, objects: JSON.parse(numberExpressions(JSON.stringify(input.objects), this.expressionNumbers)) };
  }

  /** `file` is its name in messages, and `origin` its name within the PATH. */
  public loadFile(text: string, file: string, origin: string): Input {
    const known = this.files.get(text);
    const inThisFile = (object: Declared): Declared => ({ ...object, origin, document: { ...object.document!, file } });
    if (known) return { ...known, objects: known.objects.map(inThisFile) };

    const loaded = loadText(text, file, { byNamespace: true });
    const objects = objectsOf(loaded, file, origin);
    const fatal = loaded.findings.filter(isFatal);
    const input = { objects, stacks: [], notes: [] };
    if (fatal.length === 0) {
      // A problem names its file, so only a result without one can stand for another file with the same text.
      if (!objects.some(({ problem }) => problem)) this.files.set(text, input);
      return input;
    }
    const status =
      declaresArgoObject(text) && !fatal.every(({ rule }) => isForAnotherTool(rule)) ? 'failed' : 'not-rendered';
    const reason = fatal.map(describeFinding).join('\n');
    const hasWrongKind = ARGO_API.test(text) && fatal.some(({ rule }) => rule === INCLUDE_RULES.header);
    const findings = declaresArgoObject(text) || hasWrongKind ? fatal : undefined;
    return { ...input, unread: [{ kind: 'File', origin, content: text, problem: { status, reason }, findings }] };
  }
}

function objectsOf(loaded: Loaded, file: string, origin: string): Declared[] {
  const objects = loaded.objects.map(({ manifest, findings, locate, node }): Declared => {
    const reason = findings
      .filter(isFatal)
      .map((finding) => describeFinding({ location: locate(finding.path), ...finding }))
      .join('\n');
    const problem = reason ? ({ status: 'failed', reason } as const) : undefined;
    return { manifest: asAuthored(manifest), origin, problem, document: { file, manifest, findings, node } };
  });
  const secrets = loaded.others.flatMap(({ value: manifest, node }): Declared[] =>
    isArgoObject(manifest)
      ? [{ manifest: asAuthored(manifest), origin, document: { file, manifest, findings: [], node } }]
      : [],
  );
  return [...objects, ...secrets];
}

/** Whether a rule is about a template or a patch, which may well be sound once its tool has run. */
export function isForAnotherTool(rule: Rule): boolean {
  return rule === INCLUDE_RULES.template || rule === INCLUDE_RULES.fragment;
}

function isFatal({ rule }: Finding): boolean {
  return Boolean(rule.fatal);
}
