// `render` and `renderYaml`: the stages for one object that has no construct.
import { declareObject } from './declare';
import { Definition } from './definition';
import { MANIFEST_PROPS, PropNames, unknownProps } from './prop-names';
import { RenderedObjectOptions } from './props';
import { checkVersion, versionOf } from './settings';
import { Catalog } from '../../checks/catalog';
import { tokensIn } from '../../findings/faults';
import { describeFinding } from '../../findings/message';
import { build } from '../../synth/build';
import { checkObject, forUser } from '../../synth/check';
import { isError, throwAll } from '../../synth/findings';
import { NO_SCOPE } from '../../synth/scope';
import { withTokens } from '../../terraform/tokens';
import { Manifest } from '../../values/value';
import { writeYaml } from '../../yaml/writer';

const RENDER_PROPS: PropNames<RenderedObjectOptions> = { ...MANIFEST_PROPS, name: true, argocdVersion: true };

/** The checked manifest as plain data with cdktf tokens. */
export function renderData(definition: Definition, options: RenderedObjectOptions): Record<string, any> {
  return withTokens(render(definition, options, true));
}

/** The checked manifest as YAML text. */
export function renderText(definition: Definition, options: RenderedObjectOptions): string {
  return writeYaml(render(definition, options, false));
}

function render(definition: Definition, options: RenderedObjectOptions, allowsTokens: boolean): Manifest {
  const scope = { ...NO_SCOPE, version: versionOf(options.argocdVersion) };
  const built = build(declareObject(definition, options.name ?? '', options, scope));
  const findings = forUser(built, [
    ...checkVersion('argocdVersion', options.argocdVersion),
    ...built.findings,
    ...(allowsTokens
      ? []
      : tokensIn(built.manifest, 'give a literal value, or pass the result of render() to a construct')),
    ...unknownProps(options, [RENDER_PROPS, definition.props]),
    ...checkObject(built, { catalog: new Catalog([built.manifest]) }),
  ]);
  const label = `${definition.kind} ${options.name}`;
  throwAll([[label, findings.filter(isError)]]);
  // There is no construct to carry an annotation.
  for (const warning of findings) console.warn(`cdktf-argocd: [${label}] ${describeFinding(warning)}`);
  return built.manifest;
}
