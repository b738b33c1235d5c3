// A statement costs far more than a row. So work that is written for one item can run for many side by side,
// and the same query of each then goes out as one statement.
import { AsyncLocalStorage } from 'node:async_hooks';
import { currentTransaction } from './client';

type Statement<Ask, Answer> = (asks: Ask[]) => Promise<Answer[] | void>;

interface Group {
  transaction: ReturnType<typeof currentTransaction>;
  waitMs: number;
  /** By statement, the asks that have not been sent yet. */
  unsent: Map<unknown, { asks: unknown[]; answers: Promise<unknown[] | void> }>;
}

const groups = new AsyncLocalStorage<Group>();

/**
 * Runs `work` for all items at once. The caller vouches that no item's work depends on another's writes.
 * A query waits `waitMs` for others like it. It ends only when all have ended, so none outlives a transaction.
 */
export async function sideBySide<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
  waitMs = 0,
): Promise<Result[]> {
  if (items.length < 2) return Promise.all(items.map((item) => work(item)));
  const group: Group = { transaction: currentTransaction(), waitMs, unsent: new Map() };
  const results = groups.run(group, () => items.map((item) => work(item)));
  // The first to fail says why. In a transaction, the others then fail only because of it.
  return Promise.all(results).finally(() => Promise.allSettled(results));
}

/** Turns a statement for many requests into a query for one. The statement answers in the order of the requests. */
export function gathered<Ask, Answer = void>(
  statement: Statement<Ask, Answer>,
): (ask: Ask) => Promise<Answer> {
  return async (ask) => {
    const group = groups.getStore();
    // An item that opens a transaction of its own must not have its queries sent outside that.
    if (!group || group.transaction !== currentTransaction()) return (await statement([ask]))?.[0] as Answer;
    let batch = group.unsent.get(statement);
    if (!batch) {
      const asks: Ask[] = [];
      const answers = turnOf(group).then(() => {
        group.unsent.delete(statement);
        return statement(asks);
      });
      batch = { asks, answers };
      group.unsent.set(statement, batch);
    }
    const place = batch.asks.push(ask) - 1;
    return (await batch.answers)?.[place] as Answer;
  };
}

const turnOf = ({ waitMs }: Group): Promise<unknown> =>
  new Promise((resolve) => (waitMs > 0 ? setTimeout(resolve, waitMs) : setImmediate(resolve)));

/** Each project once and each link once, of asks that are about some links of a project. */
export const scopeOf = (
  asks: { projectId: string; links: string[] }[],
): { projectId: { in: string[] }; link: { in: string[] } } => ({
  projectId: { in: [...new Set(asks.map(({ projectId }) => projectId))] },
  link: { in: [...new Set(asks.flatMap(({ links }) => links))] },
});

/** The rows that answer each of those asks, in the order in which they came. */
export const rowsForEach = <Row extends { projectId: string; link: string }>(
  asks: { projectId: string; links: string[] }[],
  rows: Row[],
): Row[][] =>
  asks.map(({ projectId, links }) => {
    const wanted = new Set(links);
    return rows.filter((row) => row.projectId === projectId && wanted.has(row.link));
  });

/** The asks for `json_to_recordset`, each with its `place` among them. */
export const numbered = (asks: object[]): string =>
  JSON.stringify(asks.map((ask, place) => ({ ...ask, place })));

/** The rows that answer each ask, where each row names the place of its ask. */
export function byPlace<Row>(asks: unknown[], rows: (Row & { place: number })[]): Row[][] {
  const answers = asks.map((): Row[] => []);
  for (const { place, ...row } of rows) answers[place].push(row as Row);
  return answers;
}
