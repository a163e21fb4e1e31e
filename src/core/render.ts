// `render` and `renderYaml`: the stages for one object that has no construct.
import { build } from './build';
import { checkObject, forUser } from './check';
import { Definition } from './definition';
import { isError, throwAll } from './findings';
import { declareObject } from './managed-object';
import { MANIFEST_PROPS, PropNames, unknownProps } from './prop-names';
import { ManifestOptions } from './props';
import { checkVersion, versionOf } from './settings';
import { Catalog } from '../checks/catalog';
import { tokensIn } from '../manifest/faults';
import { describeFinding } from '../manifest/message';
import { Manifest } from '../manifest/value';
import { withTokens } from '../terraform/tokens';
import { writeYaml } from '../yaml/writer';

interface Options extends ManifestOptions {
  readonly name: string;
  readonly argocdVersion?: string;
}

const RENDER_PROPS: PropNames<Options> = { ...MANIFEST_PROPS, name: true, argocdVersion: true };

/** The checked manifest as plain data with cdktf tokens. */
export function renderData(definition: Definition, options: Options): Record<string, any> {
  return withTokens(render(definition, options, true));
}

/** The checked manifest as YAML text. */
export function renderText(definition: Definition, options: Options): string {
  return writeYaml(render(definition, options, false));
}

function render(definition: Definition, options: Options, allowsTokens: boolean): Manifest {
  const built = build(declareObject(definition, options.name ?? '', options, { version: versionOf(options.argocdVersion), skipChecks: [] }));
  const findings = forUser(built, [
    ...checkVersion('argocdVersion', options.argocdVersion),
    ...built.findings,
    ...(allowsTokens ? [] : tokensIn(built.manifest, 'give a literal value, or pass the result of render() to a construct')),
    ...unknownProps(options, [RENDER_PROPS, definition.props]),
    ...checkObject(built, new Catalog([built.manifest])),
  ]);
  const label = `${definition.kind} ${options.name}`;
  throwAll([[label, findings.filter(isError)]]);
  // There is no construct to carry an annotation.
  for (const warning of findings) console.warn(`cdktf-argocd: [${label}] ${describeFinding(warning)}`);
  return built.manifest;
}
