// The classes that the resources of the Kubernetes provider extend. Users' aspects look for them with `instanceof`.
// No other file may import the prebuilt provider: the build of cdktn-argocd puts provider-classes.cdktn.ts in the place
// of this one.
export { Manifest as ManifestResource } from '@cdktf/provider-kubernetes/lib/manifest';
export { SecretV1 } from '@cdktf/provider-kubernetes/lib/secret-v1';
