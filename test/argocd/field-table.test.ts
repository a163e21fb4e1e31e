import { specType } from '../../src/argocd/field-table';
import { crd, Kind, realFolder, standInCrd, TESTED } from '../support/crds';

/** The path, the type and the need of every field in a CRD's spec. */
function outline(definition: any) {
  const walk = (schema: any, at: string): string[] => [
    `${at} ${schema.type} ${[...(schema.required ?? [])].sort()}`,
    ...Object.entries<any>({ ...schema.properties, '[]': schema.items, '{}': schema.additionalProperties }).flatMap(
      ([key, child]) => (child ? walk(child, `${at}.${key}`) : []),
    ),
  ];
  return walk(definition.spec.versions[0].schema.openAPIV3Schema.properties.spec, 'spec').sort();
}

const KINDS: Kind[] = ['Application', 'AppProject', 'ApplicationSet'];
const fieldsOnly = (lines: string[]) => lines.map((line) => line.split(' ')[0]);

test('has the three kinds and no other', () => {
  expect([...KINDS, 'Secret', 'constructor'].map((kind) => specType(kind)?.kind)).toEqual([
    'struct',
    'struct',
    'struct',
    undefined,
    undefined,
  ]);
});

// Without the real CRDs there is nothing to compare with.
(realFolder(TESTED) ? describe : describe.skip)('against the CRDs in ARGOCD_CRD_DIR', () => {
  test.each(KINDS)('%s has the same fields, types and required fields', (kind) => {
    expect(outline(standInCrd(kind, TESTED))).toEqual(outline(crd(kind)));
  });

  test.each(KINDS)('%s has the fields of each older version beside them', (kind) => {
    for (const version of ['2.14', '3.0', TESTED].filter(realFolder)) {
      expect(fieldsOnly(outline(standInCrd(kind, version)))).toEqual(fieldsOnly(outline(crd(kind, version))));
    }
  });
});
