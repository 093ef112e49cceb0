import type { Place, RuleSources, SchemaColumn, SourceDataset, SourceRule, TagUse } from '../model';

/** Stands in a string for a part that is known only when the pipeline runs. */
export const HOLE = '\uFFFF';

const showHoles = (text: string): string => text.replaceAll(HOLE, '…');

type NewRule = Pick<SourceRule, 'dataset' | 'name' | 'constraint' | 'action'> & Partial<SourceRule>;

const keyOf = (dataset: string | null, name: string): string => `${dataset?.toLowerCase() ?? ''}\n${name}`;

/** Gathers what the readers find, in the order of the files. */
export class Collector {
  private readonly rules = new Map<string, SourceRule>();
  private readonly datasets = new Map<string, SourceDataset>();
  private readonly tagUses: TagUse[] = [];
  private readonly removed: RuleSources['removed'] = [];
  private readonly skipped: string[] = [];
  private readonly unresolved = new Map<string, RuleSources['unresolved'][number]>();

  addRule(place: Place, found: NewRule): void {
    const rule: SourceRule = { kind: 'expectation', tags: [], columns: [], ...found, ...place };
    rule.constraint = rule.constraint.replaceAll('\r\n', '\n').trim();
    const earlier = this.rules.get(keyOf(rule.dataset, rule.name));
    if (`${rule.name}${rule.constraint}`.includes(HOLE)) {
      const message = `Rule "${showHoles(rule.name)}" depends on a value that is known only when the pipeline runs.`;
      this.report(place, message);
    } else if (!rule.name.trim() || !rule.constraint) {
      this.report(place, rule.constraint ? 'A rule has no name.' : `Rule "${rule.name}" is empty.`);
    } else if (!earlier) {
      this.rules.set(keyOf(rule.dataset, rule.name), rule);
    } else if (earlier.constraint === rule.constraint && earlier.action === rule.action) {
      earlier.tags = [...new Set([...earlier.tags, ...rule.tags])];
    } else if (!rule.dataset && rule.tags.length > 0 && !rule.tags.some((tag) => earlier.tags.includes(tag))) {
      // A governance table may give one name another meaning under another tag.
      this.rules.set(`${keyOf(null, rule.name)}\n${rule.tags.join()}`, rule);
    } else {
      const first = `${earlier.file}:${earlier.line}`;
      this.report(place, `Rule "${rule.name}" differs from the rule of that name at ${first}, which was kept.`);
    }
  }

  removeRules(dataset: string, matches: (rule: SourceRule) => boolean): void {
    for (const [key, rule] of this.rules) {
      if (rule.dataset?.toLowerCase() === dataset.toLowerCase() && matches(rule)) this.rules.delete(key);
    }
  }

  removeRule(dataset: string, name: string): void {
    this.removeRules(dataset, (rule) => rule.name.toLowerCase() === name.toLowerCase());
    this.removed.push({ dataset, name });
  }

  addTagUse(use: TagUse): void {
    this.tagUses.push(use);
  }

  addDataset(place: Place, name: string, query: SourceDataset['query']): void {
    this.datasets.set(name.toLowerCase(), { ...place, name, columns: [], query });
  }

  /** Columns count only for a table that was created in these files: a few added ones are not its schema. */
  addColumn(dataset: string, column: SchemaColumn): void {
    this.datasets.get(dataset.toLowerCase())?.columns.push(column);
  }

  report(place: Place, message: string): void {
    this.unresolved.set(JSON.stringify([place, message]), { ...place, message });
  }

  skip(cause: string): void {
    this.skipped.push(cause);
  }

  finish(files: string[]): RuleSources {
    return {
      files,
      skipped: this.skipped,
      rules: [...this.rules.values()],
      tagUses: this.tagUses,
      datasets: [...this.datasets.values()],
      removed: this.removed.filter(({ dataset, name }) => !this.rules.has(keyOf(dataset, name))),
      unresolved: [...this.unresolved.values()].sort(
        (a, b) => a.file.localeCompare(b.file) || (a.cell ?? 0) - (b.cell ?? 0) || a.line - b.line,
      ),
    };
  }
}

/** A dataset's name from its parts. A catalog or schema that comes from a setting is left off; null if the name does. */
export function datasetName(parts: string[]): string | null {
  const known = parts.slice(parts.findLastIndex((part) => part.includes(HOLE)) + 1);
  if (known.length === 2 && known[0]?.toLowerCase() === 'live') known.shift();
  return known.join('.') || null;
}
