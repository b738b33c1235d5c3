import { exclusively } from '@/lib/db/client';

/** The lock for every write to rules or groups. Take it before a project's lock, never after. */
export const inRules = <Result>(work: () => Promise<Result>): Promise<Result> =>
  exclusively('team rules', work);
