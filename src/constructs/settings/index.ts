export * from './notification-services';
export * from './notifications';
export * from './props';
export type { GlobalRole, RbacOptions } from './rbac';
export type { HealthCheck, ResourceExclusion } from './resources';
export * from './settings';
export { Sso } from './sso';
export type { DexConnector, OidcOptions } from './sso';
