// Gives the tokens of a stack the values that they had at its last deploy, so that those fields can be compared too.
import { isUnknown, isWhollyUnknown, mayBecome } from '../../values/unknown';
import { isTree, Path, Tree, Value, valueAt } from '../../values/value';
import { isHelmValues, parseValues } from '../drift/differences';
import { Declared, Input, resourceKeyOf } from '../input/declared';
import { loadState } from '../input/state';
import { Tools } from '../io/tools';
import { stringsIn } from '../render/data';

/** Terraform runs only for a stack that has tokens. */
export async function withDeployedTokens(input: Input, tools: Tools): Promise<Input> {
  const open = new Set(
    input.objects.filter(({ resource, problem, manifest }) => resource?.folder && !problem && hasToken(manifest)),
  );
  const stacks = new Map([...open].map(({ resource }) => [resource!.folder!, resource!.stack]));
  const deployed = new Map<string, Declared>();
  const notes = [...input.notes];
  for (const [folder, stack] of stacks) {
    try {
      const state = await loadState(folder, stack, tools);
      if (!state) notes.push(`the tokens of stack ${stack} are not compared: it has no state`);
      for (const object of state?.objects ?? []) deployed.set(resourceKeyOf(object), object);
    } catch (error) {
      notes.push(
        `the tokens of stack ${stack} are not compared: its state cannot be read: ${(error as Error).message}`,
      );
    }
  }
  const objects = input.objects.map((one) =>
    open.has(one) ? withTokensOf(one, deployed.get(resourceKeyOf(one))) : one,
  );
  return { ...input, objects, notes };
}

/** Only the state tells whether a token is sensitive. Without it, each may be. */
export function withTokensOf(declared: Declared, deployed: Declared | undefined): Declared {
  if (!deployed) return { ...declared, sensitive: true };
  const manifest = fill(declared.manifest, deployed.manifest, []) as Tree;
  const literals = new Set(stringsIn(declared.manifest));
  const secrets = [...(declared.secrets ?? []), ...stringsIn(manifest).filter((text) => !literals.has(text))];
  return { ...declared, manifest, sensitive: declared.sensitive || deployed.sensitive, secrets };
}

/** A token stays where the code around it has changed so that its value cannot be told. */
function fill(declared: Value, deployed: Value | undefined, path: Path): Value {
  if (deployed === undefined || !hasToken(declared)) return declared;
  if (isWhollyUnknown(declared)) return deployed;
  if (isTree(declared)) return isTree(deployed) ? fillMap(declared, deployed, path) : declared;
  if (Array.isArray(declared)) return Array.isArray(deployed) ? fillList(declared, deployed, path) : declared;
  const [ours, theirs] = isHelmValues(path) ? [declared, deployed].map(parseValues) : [];
  if (ours && theirs) return JSON.stringify(fillMap(ours, theirs, path));
  return mayBecome(String(declared), String(deployed)) ? deployed : declared;
}

function fillMap(declared: Tree, deployed: Tree, path: Path): Tree {
  const known = Object.keys(declared).filter((key) => !isUnknown(key));
  const filled = known.map((key) => [key, fill(declared[key], valueAt(deployed, [key]), [...path, key])]);
  return { ...(known.length < Object.keys(declared).length && deployed), ...Object.fromEntries(filled) };
}

/** One token may stand for any number of items. */
function fillList(declared: Value[], deployed: Value[], path: Path): Value[] {
  if (declared.every(isWhollyUnknown)) return deployed;
  const nameOf = (item: Value): string => String(valueAt(item, ['name']) ?? '');
  const isInLine =
    declared.length === deployed.length &&
    declared.every((item, index) => isWhollyUnknown(item) || mayBecome(nameOf(item), nameOf(deployed[index])));
  return isInLine ? declared.map((item, index) => fill(item, deployed[index], [...path, index])) : declared;
}

const hasToken = (value: Value): boolean => isUnknown(JSON.stringify(value));
