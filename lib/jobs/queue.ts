/** Queues a job, unless one with that id is waiting or was queued in the last `atMostEverySeconds`. */
export type Send = (id: string, atMostEverySeconds?: number) => Promise<void>;

/** One kind of job. Nothing is retried: `schedule` queues whatever is still to do. */
export interface Queue {
  name: string;
  workers: number;
  /** Whether a job may be queued for a later time. */
  startsLater?: boolean;
  work(id: string): Promise<unknown>;
  /** Runs every few seconds, on each console that runs jobs. */
  schedule(send: Send): Promise<void>;
}
