export type { Kind } from './classify';
export { documentType } from './document';
export type { LoadedObject } from './document';
export { MAX_BYTES } from './files';
export { loadBytes, loadPath, loadText } from './load';
export type { Loaded, OtherDocument } from './load';
export { INCLUDE_RULES } from './rules';
export { parseIfPlain, parseYaml } from './values';
export type { ParsedYaml } from './values';
