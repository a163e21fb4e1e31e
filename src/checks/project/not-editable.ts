/** A problem for which Argo CD's API server refuses the whole project, with that consequence added. */
export function notEditable(problem: string): string {
  return `${problem}, and Argo CD's UI and CLI cannot then edit the project`;
}
