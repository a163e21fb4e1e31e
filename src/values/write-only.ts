// What the library and the program both know of a Secret with `writeOnly`.

/** It shows the revision in the cluster, and makes a new one a change in a preview. */
export const REVISION_ANNOTATION = 'cdktf-argocd/revision';
