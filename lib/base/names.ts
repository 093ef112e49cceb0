/** The parts of a dotted name, without backticks: `` `a.b`.c `` is `a.b` and `c`. */
export function splitName(name: string): string[] {
  const parts = name.match(/(?:`(?:[^`]|``)*`|[^.])+/g) ?? [name];
  return parts.map((part) => (/^`.*`$/s.test(part) ? part.slice(1, -1).replaceAll('``', '`') : part));
}

/** A name as Weir prints it: case kept, no backticks. */
export function plainName(name: string): string {
  return name.includes('`') ? splitName(name).join('.') : name;
}

/** The last part of a name: `orders` for `main.silver.orders`. */
export function shortName(name: string): string {
  return splitName(name).at(-1) ?? name;
}

/** A name as tables show it: without its catalog, which rarely tells datasets apart. */
export function listedName({ name }: { name: string }): string {
  return splitName(name).slice(-2).join('.');
}

/** Whether `tail` is `name` or whole trailing parts of it. Databricks ignores case in names. */
export function endsWithName(name: string, tail: string): boolean {
  return `.${plainName(name).toLowerCase()}`.endsWith(`.${plainName(tail).toLowerCase()}`);
}
