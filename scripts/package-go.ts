// jsii drops a `nil` in a map before the library gets it, so the generated Go must refuse one by itself.

/** The arguments of a call into the library, as jsii-pacmak writes them. */
const ARGUMENTS = /^(\t\t\[\]interface\{\}\{)([\w, ]+)(\},)$/gm;

/** The generated files by their names, with each argument passed through `refuseNil` of package-nil.go. */
export function checkArguments(files: Map<string, string>): Map<string, string> {
  const checked = (names: string): string => names.replace(/\w+/g, 'refuseNil("$&", $&)');
  const result = new Map(
    [...files].map(([name, source]) => [
      name,
      source.replace(ARGUMENTS, (_, start: string, names: string, end: string) => start + checked(names) + end),
    ]),
  );
  if (![...result.values()].some((source) => source.includes('refuseNil("values", values)'))) {
    throw new Error('the generated Go does not have its calls in the expected form; adapt scripts/package-go.ts');
  }
  return result;
}
