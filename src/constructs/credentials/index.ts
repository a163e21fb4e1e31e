export * from './cluster';
export * from './cluster-auth';
export * from './repository';
export * from './repository-auth';
