// Pairs what Terraform has deployed with what the code declares now.
import { Declared } from '../input/declared';
import { idOf, labelOf } from '../render/resources';

/** One object. It has no `declared` if the code has dropped it, and no `deployed` if Terraform does not know it. */
export interface Versions {
  readonly deployed?: Declared;
  readonly declared?: Declared;
}

/** The deployed objects are given the Argo CD of their stack's declared ones, where that is certain. */
export function pairUp(deployed: Declared[], declared: Declared[]): Versions[] {
  const argoCds = argoCdsByOrigin(declared);
  const left = new Set(deployed.map((object) => ({ ...object, argoCd: argoCds.get(object.origin) })));
  const partners = new Map<Declared, Declared>();
  for (const keyOf of [atSameAddress, fromSameProvider, inSameArgoCd]) {
    const candidates = new Map([...left].map((object) => [keyOf(object), object]));
    for (const object of declared.filter((one) => !partners.has(one))) {
      const key = keyOf(object);
      const partner = key === undefined ? undefined : candidates.get(key);
      if (partner && left.delete(partner)) partners.set(object, { ...partner, argoCd: object.argoCd });
    }
  }
  return [
    ...declared.map((object) => ({ deployed: partners.get(object), declared: object })),
    ...[...left].map((object) => ({ deployed: object })),
  ];
}

function argoCdsByOrigin(declared: Declared[]): Map<string, Declared['argoCd']> {
  const argoCds = new Map<string, Declared['argoCd']>();
  for (const { origin, argoCd } of declared) {
    const isOther = argoCds.has(origin) && argoCds.get(origin)?.id !== argoCd?.id;
    argoCds.set(origin, isOther ? undefined : argoCd);
  }
  return argoCds;
}

/** Such as `Application argocd/web`. */
export function nameOf({ manifest }: Declared): string {
  return labelOf(idOf(manifest));
}

function atSameAddress(object: Declared): string {
  return JSON.stringify([object.resource?.stack, object.resource?.address, nameOf(object)]);
}

function fromSameProvider(object: Declared): string {
  return JSON.stringify([object.origin, nameOf(object)]);
}

function inSameArgoCd(object: Declared): string | undefined {
  return object.argoCd?.id === undefined ? undefined : `${object.argoCd.id} ${nameOf(object)}`;
}
