export type { Kind } from '../argocd/documents/classify';
export { documentType } from '../argocd/documents/document';
export type { LoadedObject } from '../argocd/documents/document';
export { MAX_BYTES } from './files';
export { loadBytes, loadPath, loadText } from '../argocd/documents/load';
export type { Loaded, OtherDocument } from '../argocd/documents/load';
export { INCLUDE_RULES } from './rules';
export { parseIfPlain, parseYaml } from './values';
export type { ParsedYaml } from './values';
