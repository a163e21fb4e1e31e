export * from './argo-cd';
export * from './manifests';
export * from './testing';
