export * from './cluster';
export * from './cluster-auth';
export * from './repository';
export * from './repository-auth';
export type { WriteOnlyOptions } from './write-only';
