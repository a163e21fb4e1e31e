import fc from 'fast-check';
import { PROVIDER_MODULE, providerModule } from './support/go-modules';
import { built, snippets, useProject } from './support/project';
import { arbitraryObject, HOSTILE } from '../cli/convert/samples';
import { codeOf, importedClass, toText } from '../cli/convert/support';
import { SEED } from '../support/awkward';
import { newStack, synth } from '../support/synth';

const PYTHON_MAIN = `from cdktf import App, TerraformStack
from cdktf_cdktf_provider_kubernetes.provider import KubernetesProvider
from imported import Imported

app = App(skip_validation=True)
stack = TerraformStack(app, "stack")
KubernetesProvider(stack, "kubernetes")
Imported(stack, "imported")
app.synth()
`;

const GO_MAIN = `package main

import (
	"github.com/aws/jsii-runtime-go"
	"${PROVIDER_MODULE}/provider"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(&cdktf.AppConfig{SkipValidation: jsii.Bool(true)})
	stack := cdktf.NewTerraformStack(app, jsii.String("stack"))
	provider.NewKubernetesProvider(stack, jsii.String("kubernetes"), nil)
	NewImported(stack, "imported")
	app.Synth()
}
`;

/**
 * The manifests that the TypeScript gives. Random objects break many rules, so only what cannot be written stops the
 * synth.
 */
function inTypeScript(yaml: string) {
  const stack = newStack({ skipValidation: true });
  new (importedClass(codeOf(yaml)))(stack, 'imported');
  return manifestsIn(synth(stack));
}

const manifestsIn = ({ resource }: any) =>
  Object.values<any>(resource.kubernetes_manifest).map(({ manifest }) => manifest);

/** Every kind of text, number and empty value, as keys and as values. */
const AWKWARD_VALUES = {
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name: 'awkward' },
  spec: {
    project: 'default',
    destination: { name: 'in-cluster' },
    info: HOSTILE.map((value) => ({ name: 'a', value })),
    sources: [
      { repoURL: 'https://git.example.com/apps.git', ref: 'config' },
      {
        repoURL: 'https://charts.example.com',
        chart: 'web',
        targetRevision: '1.0.0',
        helm: {
          valueFiles: ['$config/values.yaml', 'other.yaml'],
          valuesObject: {
            text: Object.fromEntries(HOSTILE.filter((text) => text !== '__proto__').map((text) => [text, text])),
            others: [
              0,
              -1.5,
              1e21,
              1e-7,
              2 ** 53 - 1,
              false,
              null,
              [],
              {},
              { none: null, ['long'.repeat(20)]: 1, short: 2 },
            ],
          },
        },
      },
    ],
  },
};

/** Random objects, of which each has a prop, a factory or an enum member that those before it lack. */
function variedSample() {
  const seen = new Set<string>();
  const objects = ['Application', 'AppProject', 'ApplicationSet'].flatMap((kind) =>
    fc.sample(arbitraryObject(kind, false), { seed: SEED, numRuns: kind === 'ApplicationSet' ? 600 : 150 }),
  );
  return objects
    .filter((object) => {
      const yaml = toText([object]);
      // jsii refuses this key in Python and Go.
      if (yaml.includes('"__proto__":')) return false;
      const unseen = (codeOf(yaml).match(/\b[A-Z]\w+\.\w+|\b\w+: |addOverride\(.*null\)/g) ?? []).filter(
        (word) => !seen.has(word),
      );
      try {
        if (unseen.length === 0 || !inTypeScript(yaml)) return false;
      } catch {
        // The default back end cannot write this one.
        return false;
      }
      for (const word of unseen) seen.add(word);
      return true;
    })
    .map((object, index) => ({ ...object, metadata: { ...object.metadata, name: index ? `web-${index}` : 'web' } }));
}

const project = useProject();
let yaml: string;
let expected: unknown[];

beforeAll(() => {
  const unknownField = {
    ...AWKWARD_VALUES,
    metadata: { name: 'overrides' },
    spec: { project: 'a', unknown: { a: [1] } },
  };
  yaml = toText([AWKWARD_VALUES, unknownField, ...variedSample()]);
  expected = inTypeScript(yaml);
  project.write('argocd/sample.json', yaml);
});

/** Runs the installed program from a shell. The sample breaks rules, so convert ends with 1. */
async function convertWith(script: string) {
  const { output } = await project.tool('sh', '-c', `${script}\ntest $? = 1`);
  expect(output.split('\n').filter((line) => !/^(?:error: |warning: |$)/.test(line))).toEqual([]);
}

test('the sample has every source and every generator', () => {
  const code = codeOf(yaml);
  expect([/\bSource\.\w+/g, /\bGenerator\.\w+/g].map((factory) => new Set(code.match(factory)).size)).toEqual([7, 9]);
  expect(expected.length).toBeGreaterThan(30);
});

test('converted Python synthesizes what converted TypeScript does', async () => {
  const python = project.path('.venv/bin/python');
  project.write('main.py', PYTHON_MAIN);
  await project.tool('python3', '-m', 'venv', '.venv');
  await project.tool(python, '-m', 'pip', 'install', '--no-compile', built('python', '.whl'));
  await convertWith('.venv/bin/cdktf-argocd convert argocd/ --language python > imported.py');
  expect(manifestsIn((await project.synth(python, 'main.py')).stack())).toEqual(expected);
});

test('converted Go is formatted, and synthesizes what converted TypeScript does', async () => {
  project.copy('examples/go');
  project.write('main.go', GO_MAIN);
  project.copy(built('go', 'cdktfargocd'), '.library');
  const replacements = [
    'github.com/cdktf-argocd/cdktf-argocd-go/cdktfargocd=./.library',
    `${PROVIDER_MODULE}=${await providerModule(project)}`,
  ];
  await project.tool('go', 'mod', 'edit', ...replacements.flatMap((replacement) => ['-replace', replacement]));
  await project.tool('sh', '-ec', snippets('sh').find(({ code }) => code.includes('go list'))!.code);
  await convertWith('node cdktf-argocd.cjs convert argocd/ --language go > imported.go');
  expect((await project.tool('gofmt', '-l', 'imported.go')).output).toBe('');
  await project.tool('go', 'mod', 'tidy');
  await project.tool('go', 'build', '-o', 'bin/imported', '.');
  expect(manifestsIn((await project.synth('bin/imported')).stack())).toEqual(expected);
});
