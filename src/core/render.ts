// The way through the code for a manifest that gets no resource.
import { Definition } from './definition';
import { Draft } from './draft';
import { describe, failure, unskipped } from './messages';
import { MANIFEST_PROPS, PropNames, unknownProps } from './prop-names';
import { ManifestOptions } from './props';
import { checkSkipChecks, checkVersion } from './settings';
import { check } from '../checks';
import { Catalog } from '../checks/catalog';
import { CONSTRUCT_RULES } from '../checks/construct-rules';
import { Finding } from '../checks/rule';
import { isTree, Manifest, Opaque, Path, Value } from '../manifest/value';
import { writeYaml } from '../yaml/writer';
import { withTokens } from '../terraform/tokens';

interface Options extends ManifestOptions {
  readonly name: string;
  readonly argocdVersion?: string;
}

const RENDER_PROPS: PropNames<Options> = { ...MANIFEST_PROPS, name: true, argocdVersion: true };

/** The checked manifest as plain data with cdktf tokens. */
export function renderData(definition: Definition, options: Options): Record<string, any> {
  return withTokens(render(definition, options, () => []));
}

/** The checked manifest as YAML text. */
export function renderText(definition: Definition, options: Options): string {
  return writeYaml(render(definition, options, (manifest) => tokenPaths(manifest, []).map((path) => ({
    rule: CONSTRUCT_RULES.unwritable,
    path,
    problem: 'holds a token, whose value only Terraform knows',
    fix: 'give a literal value, or pass the result of render() to a construct',
  }))));
}

function render(definition: Definition, options: Options, objections: (manifest: Manifest) => Finding[]): Manifest {
  const findings: Finding[] = [];
  const report = (finding: Finding): unknown => findings.push(finding);
  const skipped = checkSkipChecks(options.skipChecks, report);
  const version = checkVersion('argocdVersion', options.argocdVersion, report);
  const header = { ...definition, name: options.name ?? '', namespace: options.argocdNamespace ?? 'argocd' };
  const manifest = new Draft(header, definition.content(), options).build((value) => value, report);
  // A fault is opaque too, and has been reported.
  if (findings.length === 0) findings.push(...objections(manifest));
  findings.push(...unknownProps(options, [RENDER_PROPS, definition.props]));

  const all = unskipped([...findings, ...check({ manifest, version, catalog: new Catalog([manifest]) })], skipped);
  const messages = (level: string): string[] =>
    all.filter(({ rule }) => rule.level === level).map((finding) => `[${definition.kind} ${options.name}] ${describe(finding)}`);
  if (messages('error').length) throw failure(messages('error'));
  // There is no construct to carry an annotation.
  for (const warning of messages('warning')) console.warn(`cdktf-argocd: ${warning}`);
  return manifest;
}

function tokenPaths(value: Value, path: Path): Path[] {
  if (value instanceof Opaque) return [path];
  if (Array.isArray(value)) return value.flatMap((item, index) => tokenPaths(item, [...path, index]));
  return isTree(value) ? Object.entries(value).flatMap(([key, child]) => tokenPaths(child, [...path, key])) : [];
}
