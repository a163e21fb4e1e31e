// A key that `kubectl_manifest` removes from a Secret's `stringData` stays in the cluster. One that it removes from
// `data` goes, so the text is written there, in base64.
import { Workaround } from './workaround';
import { base64, evaluate } from '../../values/operations';
import { isTree, Manifest, mapChildren, Tree, Value } from '../../values/value';

export const encodedSecretData: Workaround = {
  apply: (manifest) => {
    const { stringData, ...rest } = manifest;
    if (manifest.kind !== 'Secret' || !isTree(stringData)) return manifest;
    const encoded = mapChildren(stringData, (value) => evaluate(base64(value)!)) as Tree;
    return { ...rest, data: { ...(isTree(manifest.data) ? manifest.data : {}), ...encoded } } as Manifest;
  },

  undo: (manifest) => {
    const { data, ...rest } = manifest;
    if (manifest.kind !== 'Secret' || !isTree(data) || 'stringData' in manifest) return manifest;
    const entries = Object.entries(data);
    const texts = entries.filter(([, value]) => isEncodedText(value)).map(([key, value]) => [key, decode(value)]);
    const others = entries.filter(([, value]) => !isEncodedText(value));
    return {
      ...rest,
      ...(others.length ? { data: Object.fromEntries(others) } : {}),
      stringData: Object.fromEntries(texts),
    } as Manifest;
  },
};

function decode(value: Value): string {
  return Buffer.from(String(value), 'base64').toString();
}

/** False for binary data, and for a value that is not known yet. */
function isEncodedText(value: Value): boolean {
  return evaluate(base64(decode(value))!) === value;
}
