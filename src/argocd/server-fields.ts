// What the API server and Argo CD write into an object's metadata.

/** The annotations with which Argo CD marks what an application deploys. */
export const TRACKING_ID = 'argocd.argoproj.io/tracking-id';
export const INSTALLATION_ID = 'argocd.argoproj.io/installation-id';

/** The keys of `metadata` that only the API server sets. */
export const SERVER_METADATA = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'managedFields',
  'selfLink',
];

/** The finalizers that Argo CD adds to an application with deletion hooks, and removes again. */
export const HOOK_FINALIZER = /^(?:pre|post)-delete-finalizer\.argocd\.argoproj\.io(?:\/cleanup)?$/;
