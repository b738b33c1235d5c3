/** A question about one property of a request, such as a header or the client's address. */
export interface Test {
  variable: string;
  /** With no value, the request lacks the property. */
  holds(value: string | undefined): boolean;
  /** Values on each side of its answer. */
  values: string[];
  /** The text that it wants at the start or the end, so that a value can be made to meet two tests. */
  start?: string;
  end?: string;
}

/** The rule of each list that wins, and values for which it does. Variables that don't matter are left out. */
export type Case<Rule> = { winners: (Rule | undefined)[]; values: Map<string, string | undefined> };

/** How many more values may be tried. Below zero, cases are missing. */
export type Budget = { left: number };

/**
 * Every way in which lists of first-match rules can decide one request. Route rules and Cloud Armor rules are both
 * such lists. A rule wins where all its tests hold.
 */
export function casesOf<Rule extends { tests: Test[] }>(
  lists: Rule[][],
  budget: Budget,
  canLack: (variable: string) => boolean = () => true,
): Case<Rule>[] {
  const testsByVariable = new Map<string, Test[]>();
  const lastUses = lists.map((rules) => {
    const lastUse = new Map<string, number>();
    rules.forEach(({ tests }, index) => {
      for (const test of tests) {
        lastUse.set(test.variable, index);
        if (!testsByVariable.get(test.variable)?.push(test)) testsByVariable.set(test.variable, [test]);
      }
    });
    return lastUse;
  });
  const cases: Case<Rule>[] = [];
  const values = new Map<string, string | undefined>();
  const visited = new Set<string>();
  const fails = ({ variable, holds }: Test): boolean => values.has(variable) && !holds(values.get(variable));

  function visit(from: number[]): void {
    const at = lists.map((rules, list) => {
      let index = from[list];
      while (rules[index]?.tests.some(fails)) index++;
      return index;
    });
    const open = lists.map((rules, list) =>
      rules[at[list]]?.tests.find(({ variable }) => !values.has(variable)),
    );
    // Values that no later rule asks about lead to the same cases, so only the first such way is followed.
    const stillAsked = [...values].filter(([variable]) =>
      lastUses.some((lastUse, list) => open[list] && (lastUse.get(variable) ?? -1) >= at[list]),
    );
    const state = JSON.stringify([at, open.map(Boolean), stillAsked]);
    if (visited.has(state)) return;
    visited.add(state);

    // Advance the list that is behind, so that two nearly equal lists are walked together.
    const [next] = lists.flatMap((_, list) => (open[list] ? [list] : [])).sort((a, b) => at[a] - at[b]);
    const variable = open[next]?.variable;
    if (variable === undefined) {
      cases.push({ winners: lists.map((rules, list) => rules[at[list]]), values: new Map(values) });
      return;
    }
    const choices = valuesFor(testsByVariable.get(variable) ?? []);
    for (const value of canLack(variable) ? [undefined, ...choices] : choices) {
      budget.left -= 1 + values.size / 10;
      if (budget.left < 0) break;
      values.set(variable, value);
      visit(at);
    }
    values.delete(variable);
  }

  visit(lists.map(() => 0));
  return cases;
}

function valuesFor(tests: Test[]): string[] {
  const ends = new Set(tests.flatMap(({ end }) => end ?? []));
  const both = tests.flatMap(({ start }) => (start ? [...ends].map((end) => `${start}-${end}`) : []));
  return [...new Set([...tests.flatMap(({ values }) => values), ...both])];
}
