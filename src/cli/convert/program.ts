// From loaded objects to the program that declares them.
import { Api } from './api';
import { APPLICATION_CONVERSIONS, applicationProps } from './application';
import { APPLICATION_SET_CONVERSIONS, applicationSetProps } from './application-set';
import { withConstants } from './constants';
import { Field, Mapper, Props, rename, take } from './mapper';
import { Declaration, Program, scalar, Variable, variablesIn } from './model';
import { UniqueNames, Variables, wordsOf } from './names';
import { PROJECT_CONVERSIONS, projectProps } from './project';
import { Kind } from '../../argocd/documents/classify';
import { documentType } from '../../argocd/documents/document';
import { isValidName } from '../../checks/metadata';
import { Manifest } from '../../values/value';

interface KindMapping {
  readonly construct: string;
  /** Tells the kinds apart in ids and variable names. */
  readonly suffix: string;
  readonly props: (spec: Field, finalizers: Field | undefined, mapper: Mapper) => Props;
}

const KINDS: Record<Kind, KindMapping> = {
  Application: { construct: 'ArgoApplication', suffix: 'app', props: applicationProps },
  AppProject: { construct: 'ArgoProject', suffix: 'project', props: projectProps },
  ApplicationSet: { construct: 'ArgoApplicationSet', suffix: 'set', props: applicationSetProps },
};

const CONVERSIONS = { ...APPLICATION_CONVERSIONS, ...PROJECT_CONVERSIONS, ...APPLICATION_SET_CONVERSIONS };

export interface ObjectToDeclare {
  readonly kind: Kind;
  readonly name: string;
  /** Pruned, and with a namespace. */
  readonly manifest: Manifest;
  readonly comments: string[];
}

export function declare(objects: ObjectToDeclare[], api: Api): Omit<Program, 'comments'> {
  const ids = chooseIds(objects);
  const variables = new Variables();
  const declared = new Set<Variable>();
  const declarations = objects.map((object) => {
    const { construct, suffix } = KINDS[object.kind];
    const mapper = new Mapper(object.manifest, api, variables, CONVERSIONS);
    const id = ids.get(object)!;
    const props = propsOf(object, id, mapper);
    const firstUsed = [...new Set(variablesIn(props))].filter((variable) => !declared.has(variable));
    for (const variable of firstUsed) declared.add(variable);
    const { overrides } = mapper;
    const name = overrides.length ? variables.name(object.name, suffix) : undefined;
    return { variables: firstUsed, comments: object.comments, type: construct, id, props, overrides, name };
  });
  return withConstants(declarations, variables);
}

/**
 * An object's id is its name, so that it needs no `name` prop. Where two kinds share a name, an application keeps it.
 */
function chooseIds(objects: ObjectToDeclare[]): Map<ObjectToDeclare, string> {
  const names = new UniqueNames('-');
  const ids = new Map<ObjectToDeclare, string>();
  for (const object of [...objects.filter(({ kind }) => kind === 'Application'), ...objects]) {
    if (isValidName(object.name) && !names.has(object.name)) ids.set(object, names.take(object.name));
  }
  for (const object of objects) {
    if (!ids.has(object)) ids.set(object, names.take([...wordsOf(object.name), KINDS[object.kind].suffix].join('-')));
  }
  return ids;
}

function propsOf({ kind, name, manifest }: ObjectToDeclare, id: string, mapper: Mapper): Declaration['props'] {
  const { apiVersion: _apiVersion, kind: _kind, ...content } = manifest;
  const type = documentType(kind);
  const fields = mapper.fieldsOf({ value: content, path: [], type });
  const metadata = rename(mapper.fieldsOf(fields.get('metadata')), { namespace: 'argocdNamespace' });
  if (id === name) metadata.delete('name');
  if (manifest.metadata.namespace === 'argocd') metadata.delete('argocdNamespace');
  const finalizers = take(metadata, 'finalizers');

  // A missing spec becomes a null, whose override removes the one that the library writes.
  const spec = fields.get('spec') ?? { value: null, path: ['spec'], type };
  const props: Props = new Map([...metadata, ...KINDS[kind].props(spec, finalizers, mapper)]);
  return mapper.struct(`${KINDS[kind].construct}Props`, props.set('importExisting', scalar(true)), spec)!;
}
