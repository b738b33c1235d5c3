import { updateStepRun, type StepRunRow } from '@/lib/db/step-runs';
import { isComputeError } from '@/lib/gcp/errors';
import type { Gateway } from '@/lib/gcp/gateway';
import { describeLink, type Resource } from '@/lib/model/resource';
import { callFor, checkStep, waitIsOver } from '@/lib/plan/execution';
import type { Step } from '@/lib/plan/types';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import { unsealCall } from '../secrets/sealing';
import type { StepError, StepStatus } from '../views/runs';
import type { Run } from './lease';
import { recordReadBack } from './read-back';

/** One step in one run. It can start from any point in the journal, which is how a crash is survived. */
export class StepAttempt {
  private readonly step: Step;
  private wasRefused = false;

  constructor(
    private readonly run: Run,
    private entry: StepRunRow,
  ) {
    this.step = run.change.proposal.plan.steps[entry.index];
  }

  async perform(): Promise<StepStatus> {
    try {
      const gateway = gatewayFor(this.run.project);
      await (this.step.method === 'wait' ? this.wait(gateway) : this.write(gateway));
    } catch (error) {
      this.run.signal.throwIfAborted();
      await this.fail(describeFailure(error), this.entry.status === 'running' && !this.wasRefused);
    }
    return this.entry.status;
  }

  private async wait(gateway: Gateway): Promise<void> {
    const current = await gateway.get(this.step.resource);
    if (!current) return this.fail({ message: `The ${describeLink(this.step.resource)} is gone.` });
    const isOver = waitIsOver(this.step, current);
    await this.journal(isOver ? { status: 'done', finishedAt: new Date() } : { status: 'waiting' });
  }

  private async write(gateway: Gateway): Promise<void> {
    const earlier = await this.earlierCall(gateway);
    if (earlier === 'succeeded')
      return this.finish(this.entry.journal.found, await gateway.get(this.step.resource));

    const found = await gateway.get(this.step.resource);
    const check = checkStep(this.step, found);
    if (check === 'done') return this.finish(found, found);
    if (check !== 'ready') {
      const message = `The ${describeLink(this.step.resource)} has changed since this plan was made, so it was left alone.`;
      return this.fail({ message, moved: check.moved });
    }

    const call = await unsealCall(this.run.project.id, callFor(this.step, found));
    // Google ignores a repeated id: that protects a call that may yet arrive, and would replay one that failed.
    const requestId = (earlier === 'unknown' && this.entry.requestId) || crypto.randomUUID();
    await this.journal({ status: 'running', requestId, journal: { found } });
    try {
      await gateway.awaitOperation(await gateway.start(call, requestId));
    } catch (error) {
      this.wasRefused = isComputeError(error) && error.status >= 400 && error.status < 500;
      // With no clear answer, the call may have arrived all the same.
      if (this.wasRefused || (await this.earlierCall(gateway)) !== 'succeeded') throw error;
    }
    await this.finish(found, await gateway.get(this.step.resource));
  }

  /** What became of the call in the journal, if there is one. */
  private async earlierCall(gateway: Gateway): Promise<'succeeded' | 'failed' | 'unknown'> {
    const { requestId } = this.entry;
    if (!requestId) return 'unknown';
    await this.journal({ status: 'running' });
    const operations = await gateway.listOperations(this.run.project.name);
    const operation = operations.find(({ clientOperationId }) => clientOperationId === requestId);
    if (!operation) return 'unknown';
    if (operation.error) return 'failed';
    await gateway.awaitOperation(operation);
    return 'succeeded';
  }

  private finish(found: Resource | undefined, readBack: Resource | undefined): Promise<void> {
    return this.run.record(async () => {
      await recordReadBack(this.run, this.step, found, readBack);
      await this.journal({ status: 'done', finishedAt: new Date(), journal: {} });
    });
  }

  private fail(error: StepError, unconfirmed = false): Promise<void> {
    const journal = { ...this.entry.journal, error, unconfirmed };
    return this.journal({ status: 'failed', finishedAt: new Date(), journal });
  }

  private async journal(update: Parameters<typeof updateStepRun>[1]): Promise<void> {
    const startedAt = this.entry.startedAt ?? new Date();
    this.entry = await this.run.record(() => updateStepRun(this.entry, { startedAt, ...update }));
  }
}
