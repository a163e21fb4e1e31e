export * from './project';
export { PolicyResource, RolePolicy } from './role';
export type { ProjectRole, RolePolicyOptions } from './role';
export * from './restrictions';
export * from './source-integrity';
export * from './sync-window';
