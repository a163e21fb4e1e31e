// Writes API.md with jsii-docgen, which by itself repeats each inherited member in every type that has it.
// Usage: npm run docgen
import * as fs from 'node:fs';
import * as path from 'node:path';
import { loadAssemblyFromPath } from '@jsii/spec';
import { DocsSchema, Documentation, Language, MarkdownRenderer } from 'jsii-docgen';

const ROOT = path.join(__dirname, '..');
const MEMBER_LISTS = ['properties', 'constants', 'instanceMethods', 'staticMethods'] as const;

type Members = Partial<Record<(typeof MEMBER_LISTS)[number], { readonly displayName: string }[]>>;
type Documented = Members & { readonly id: string; readonly docs: DocsSchema };

/** What a type of the assembly declares itself. */
interface Declaration {
  readonly base?: string;
  readonly interfaces?: string[];
  readonly methods?: { readonly name: string }[];
  readonly properties?: { readonly name: string }[];
}

const declarations = loadAssemblyFromPath(ROOT).types as Record<string, Declaration>;

function linkTo(fqn: string): string {
  return fqn in declarations ? `[${fqn.split('.').at(-1)}](#${fqn})` : `\`${fqn}\``;
}

/** The type with its own members, and a link to each type that it has the others from. */
function withOwnMembers<T extends Documented>(type: T): T {
  const { base, interfaces = [], methods = [], properties = [] } = declarations[type.id];
  const own = new Set([...methods, ...properties].map(({ name }) => name));
  const lists = MEMBER_LISTS.map((list) => [list, type[list]?.filter(({ displayName }) => own.has(displayName))]);
  const parents = base ? [base] : interfaces;
  const inherited = parents.length > 0 && `It also has the members of ${parents.map(linkTo).join(', ')}.`;
  const remarks = [type.docs.remarks, inherited].filter(Boolean).join('\n\n');
  return { ...type, ...Object.fromEntries(lists), docs: { ...type.docs, remarks } };
}

async function main(): Promise<void> {
  const documentation = await Documentation.forProject(ROOT);
  const { content } = await documentation.toJson({ language: Language.TYPESCRIPT });
  const { constructs, classes, structs, interfaces, enums } = content.apiReference!;
  const apiReference = {
    constructs: constructs.map(withOwnMembers),
    classes: classes.map(withOwnMembers),
    structs: structs.map(withOwnMembers),
    interfaces: interfaces.map(withOwnMembers),
    enums,
  };
  fs.writeFileSync(path.join(ROOT, 'API.md'), MarkdownRenderer.fromSchema({ ...content, apiReference }, {}).render());
}

void main();
