import { AsyncLocalStorage } from 'node:async_hooks';

const pretended = new AsyncLocalStorage<Date>();

/** The time that history is stamped with. */
export const now = (): Date => pretended.getStore() ?? new Date();

/** For the sandbox's sample past, which is written by the same code as real history. */
export const asOf = <Result>(moment: Date, work: () => Promise<Result>): Promise<Result> =>
  pretended.run(moment, work);
