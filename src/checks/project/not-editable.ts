/** Adds to a problem that Argo CD's API server will refuse any edit of the project. */
export function notEditable(problem: string): string {
  return `${problem}, and Argo CD's UI and CLI cannot then edit the project`;
}
