import type { Journal, StepError, StepStatus } from '@/lib/change/stored';
import { updateStepRun, type StepRunRow } from '@/lib/db/step-runs';
import { takesRequestId } from '@/lib/gcp/driver';
import { BUSY_REASONS, isComputeError, isOutage } from '@/lib/gcp/errors';
import type { Gateway, Operation } from '@/lib/gcp/gateway';
import { describeLink, type Resource } from '@/lib/model/resource';
import { callFor, checkStep } from '@/lib/plan/execution';
import { protectionsMissing } from '@/lib/plan/protections';
import type { Call, Step, Wait } from '@/lib/plan/types';
import { checkWait } from '@/lib/plan/waits/wait';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import { unsealCall } from '../secrets/sealing';
import { awaitFate, type Fate } from './fate';
import type { Run } from './lease';
import { isWorthWaitingOut } from './outage';
import { recordReadBack, recordSightings } from './read-back';
import { observe, waitIn } from './waits';

const MAX_ROUNDS = 3;

/** One step in one run. It can start from any point in the journal, which is how a crash is survived. */
export class StepAttempt {
  private fate: Fate = 'unknown';

  /** `onEffect` is called when Google has finished the call, which is before its result is read back. */
  constructor(
    private readonly run: Run,
    private entry: StepRunRow,
    private readonly step: Step,
    private readonly onEffect: () => void,
  ) {}

  async perform(): Promise<StepStatus> {
    try {
      const gateway = gatewayFor(this.run.project);
      const { wait } = this.step;
      await (wait ? this.wait(gateway, waitIn(this.run.project, wait)) : this.write(gateway));
    } catch (error) {
      if (this.run.mustLetGo(error) || isWorthWaitingOut(error, this.run.change)) throw error;
      const unconfirmed = this.entry.status === 'running' && this.fate !== 'failed';
      await this.fail(describeFailure(error), { unconfirmed });
    }
    return this.entry.status;
  }

  private async wait(gateway: Gateway, wait: Wait): Promise<void> {
    const observation = await observe(this.run, gateway, wait);
    const result = checkWait(this.step.resource, wait, this.entry.journal.clock ?? {}, observation);
    const { status, clock } = result;
    const error = result.status === 'failed' ? { message: result.message } : undefined;
    await this.run.record(async (tx) => {
      await recordSightings(tx, this.run, observation.watched);
      await this.store({
        status,
        journal: { clock, error },
        finishedAt: status === 'waiting' ? null : new Date(),
      });
    });
  }

  private async write(gateway: Gateway): Promise<void> {
    const { method, resource } = this.step;
    const { requestId, journal, startedAt } = this.entry;
    const isTraceable = takesRequestId({ method, link: resource });
    if (requestId) {
      await this.journal({ status: 'running' });
      if (journal.ineffective) this.fate = 'failed';
      else if (isTraceable) this.fate = await awaitFate(gateway, resource, requestId);
      if (this.fate === 'succeeded') return this.finish(journal.found, await gateway.get(resource));
    }

    for (let round = 1; ; round++) {
      // An insert cannot overwrite anything, so its resource is read first only if there is a doubt.
      const isFresh = method === 'insert' && !startedAt && round === 1;
      const found = isFresh ? undefined : await gateway.get(resource);
      const check = checkStep(this.step, found);
      if (check === 'done') return this.finish(journal.found ?? found, found);
      if (check !== 'ready') {
        const message = `The ${describeLink(resource)} has changed since this plan was made, so Plumbline did not write to it.`;
        return this.fail({ message, moved: check.moved });
      }
      const call = await unsealCall(this.run.project.id, callFor(this.step, found));
      const mayRepeat = round < MAX_ROUNDS;
      const sent = isTraceable
        ? this.send(gateway, call, found, mayRepeat)
        : this.sendUntraceable(gateway, call, found, mayRepeat);
      if (await sent) {
        this.onEffect();
        return this.finish(found, await gateway.get(resource));
      }
    }
  }

  /** False if the call was refused in a way that a fresh read may cure. */
  private async send(
    gateway: Gateway,
    call: Call,
    found: Resource | undefined,
    mayRepeat: boolean,
  ): Promise<boolean> {
    // Google ignores a repeated id: that protects a call that may yet arrive, and would replay one that failed.
    const requestId = (this.fate === 'unknown' && this.entry.requestId) || crypto.randomUUID();
    await this.journal({ status: 'running', requestId, journal: { found } });
    this.fate = 'unknown';
    let operation: Operation | undefined;
    try {
      operation = await gateway.start(call, requestId);
      await gateway.awaitOperation(operation);
      this.fate = 'succeeded';
      return true;
    } catch (error) {
      if (!isComputeError(error) || error.reason === 'operationTimeout') throw error;
      // Whatever the answer, an attempt whose reply was lost may have arrived.
      this.fate = error.inOperation
        ? 'failed'
        : await awaitFate(gateway, call.link, requestId).catch(() => 'unknown' as const);
      if (this.fate === 'succeeded') return true;
      if (isOutage(error) || (this.fate === 'unknown' && operation)) throw error;
      if (error.status >= 400) this.fate = 'failed';
      // The gateway has waited out a busy reply already, but not a busy operation.
      const curable = [
        'conditionNotMet',
        'alreadyExists',
        'notFound',
        ...(error.inOperation ? BUSY_REASONS : []),
      ];
      if (mayRepeat && this.fate === 'failed' && curable.includes(error.reason)) return false;
      throw error;
    }
  }

  /**
   * For a call with no `requestId`, only the resource tells what happened. Each such call names what it makes or
   * removes, so Google refuses a second one, and a refusal may mean that an earlier one arrived after all.
   */
  private async sendUntraceable(
    gateway: Gateway,
    call: Call,
    found: Resource | undefined,
    mayRepeat: boolean,
  ): Promise<boolean> {
    const mayHaveArrived = this.fate === 'unknown' && this.entry.requestId !== null;
    const requestId = this.entry.requestId ?? crypto.randomUUID();
    await this.journal({ status: 'running', requestId, journal: { found } });
    this.fate = 'unknown';
    let operation: Operation | undefined;
    try {
      operation = await gateway.start(call, requestId);
      // By its name, a scan tells Plumbline's own operation from a hand edit.
      await this.journal({ requestId: operation.name });
      await gateway.awaitOperation(operation);
    } catch (error) {
      if (!isComputeError(error) || error.reason === 'operationTimeout') throw error;
      if (checkStep(this.step, await gateway.get(call.link)) !== 'done') {
        const isRefused = error.inOperation || (!operation && !isOutage(error) && error.status >= 400);
        if (isRefused && !mayHaveArrived) this.fate = 'failed';
        if (mayRepeat && error.inOperation && BUSY_REASONS.includes(error.reason)) return false;
        throw error;
      }
    }
    this.fate = 'succeeded';
    return true;
  }

  private finish(found: Resource | undefined, readBack: Resource | undefined): Promise<void> {
    const [missing] = protectionsMissing(this.step, readBack);
    return this.run.record(async (tx) => {
      await recordReadBack(tx, this.run, this.step, found, readBack);
      if (!missing) return this.store({ status: 'done', finishedAt: new Date(), journal: {} });
      const message = `Google accepted the call, but the ${describeLink(this.step.resource)} does not have its ${missing.name}. No later step sent traffic to it.`;
      const journal = { found, error: { message, field: missing.field }, ineffective: true };
      return this.store({ status: 'failed', finishedAt: new Date(), journal });
    });
  }

  private fail(error: StepError, facts: Journal = {}): Promise<void> {
    const journal = { ...this.entry.journal, ...facts, error };
    return this.journal({ status: 'failed', finishedAt: new Date(), journal });
  }

  private journal(update: Parameters<typeof updateStepRun>[1]): Promise<void> {
    return this.run.record(() => this.store(update));
  }

  private async store(update: Parameters<typeof updateStepRun>[1]): Promise<void> {
    const startedAt = this.entry.startedAt ?? new Date();
    this.entry = await updateStepRun(this.entry, { startedAt, ...update });
  }
}
