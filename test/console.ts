import { afterAll, afterEach, beforeAll, expect, inject, vi } from 'vitest';
import { db } from '@/lib/db/client';
import { findUserByEmail } from '@/lib/db/users';
import { buildBlueprint } from '@/lib/edit/blueprints';
import * as queues from '@/lib/jobs/queues';
import { withResource } from '@/lib/model/document';
import { parsePath, withValue } from '@/lib/model/path';
import { linkOf } from '@/lib/model/resource';
import { SANDBOX_ACCOUNTS } from '@/lib/records/accounts';
import { startConsole } from '@/lib/server/console';
import { proposeDraft } from '@/lib/services/changes/propose';
import { getChange } from '@/lib/services/changes/queries';
import { previewRollback, rollBackChange } from '@/lib/services/changes/reverse';
import { approveChange } from '@/lib/services/changes/review';
import { applyChange } from '@/lib/services/changes/start';
import { createDraft, draftFromLoadBalancer, getDraft, saveDraft } from '@/lib/services/drafts';
import { getLoadBalancer, listLoadBalancers } from '@/lib/services/load-balancers/queries';
import { getProjectContext, listProjects } from '@/lib/services/projects/projects';
import { runningSandbox } from '@/lib/services/sandbox/emulator';
import { at, SANDBOX_PROJECT, US_ZONE } from '@/lib/services/sandbox/estate';
import { settings } from '@/lib/settings';
import { digestOfSources } from '@/scripts/sources.mjs';
import { unguarded } from './blueprint-project';
import { consentTo } from './consent';
import { computeApi } from './emulator';
import { testStorage } from './storage';

export const inSandbox = (collection, name) => at('global', collection, name);

/** A file that mocks a module, or wants the sandbox's story, has a real first start. */
const seederFor = ({ PLUMBLINE_SANDBOX_STORY: story }) =>
  inject('hasRealModules') && story !== 'true'
    ? { sources: digestOfSources(), start: (environment) => startConsole(settings(environment)) }
    : undefined;

/** The same console, in which only the test polls and scans. A long interval would still begin with a run. */
export const useUnscheduledConsole = (environment?) => useConsole(environment, ['poll-operations', 'scan']);

async function startWithout(unscheduled, given) {
  const all = queues.queuesFor(given);
  for (const name of unscheduled) all[name].due = () => [];
  const replaced = vi.spyOn(queues, 'queuesFor').mockReturnValue(all);
  return startConsole(given).finally(() => replaced.mockRestore());
}

/** Runs a console, with its database, jobs and sandbox, for the length of a test file. */
export function useConsole(environment = () => ({}), unscheduled = []) {
  let storage, own, stop;
  const start = async (more = {}) => {
    const given = {
      ...storage.environment,
      PLUMBLINE_SANDBOX_OPERATION_MS: '0',
      PLUMBLINE_SANDBOX_STORY: 'false',
      ...own,
      ...more,
    };
    stop = await startWithout(unscheduled, settings(given));
  };

  const app = {
    author: undefined,
    reviewer: undefined,
    projectId: undefined,
    get emulator() {
      const { emulator } = runningSandbox.get();
      return { ...emulator, ...computeApi(emulator.url) };
    },
    /** `whileStopped` gets the console's environment. */
    async restart(more = {}, whileStopped = async (_environment) => {}) {
      await stop();
      await whileStopped(storage.environment);
      await start(more);
    },

    /** As if every write so far were too old for Google to list. */
    forgetOperations: () => app.emulator.importState({ ...app.emulator.exportState(), operations: [] }),

    async loadBalancer(name) {
      const found = (await listLoadBalancers(app.author)).find((one) => one.name === name);
      return found && getLoadBalancer(app.author, found.id);
    },

    /** A new HTTPS load balancer on an instance group. */
    async site(name, type = 'GA') {
      const { surroundings } = await getProjectContext(app.author, app.projectId);
      const values = { type, name, surroundings, project: SANDBOX_PROJECT, domains: [`${name}.example.com`] };
      return unguarded(
        buildBlueprint('https-instance-groups', {
          ...values,
          backends: [at(US_ZONE, 'instanceGroups', 'web-us')],
        }),
      );
    },

    async proposeNew(document, notes?) {
      const draft = await createDraft(app.author, app.projectId, document);
      return (await proposeDraft(app.author, draft.id, notes)).id;
    },

    async draftEdit(name, edit) {
      const { id } = await draftFromLoadBalancer(app.author, (await app.loadBalancer(name)).id);
      const { document, version } = await getDraft(app.author, id);
      await saveDraft(app.author, id, { document: edit(document), version });
      return id;
    },

    proposeEdit: async (name, edit) => (await proposeDraft(app.author, await app.draftEdit(name, edit))).id,

    /** Accepts every risk. Gives the consent that the apply needs. */
    async approve(changeId, reviewer = app.reviewer) {
      const consent = consentTo(await getChange(reviewer, changeId), 'approve');
      await approveChange(reviewer, changeId, '', consent.version, consent.acknowledge);
      return consent;
    },

    async start(changeId) {
      await applyChange(app.author, changeId, await app.approve(changeId));
    },

    until: (changeId, holds) =>
      vi.waitUntil(
        async () => {
          const change = await getChange(app.author, changeId);
          return holds(change) && change;
        },
        { timeout: 90_000, interval: 150 },
      ),

    /** It asks for the status alone, since the apply shares a thread with the test. */
    async ended(changeId) {
      const where = { id: changeId, status: { in: ['queued', 'applying'] } };
      const hasEnded = async () => (await db().change.count({ where })) === 0;
      await vi.waitUntil(hasEnded, { timeout: 90_000, interval: 100 });
      return getChange(app.author, changeId);
    },

    async run(changeId) {
      await app.start(changeId);
      return app.ended(changeId);
    },

    /** Previews a rollback, runs it and waits for its end. */
    rollBack: async (changeId) =>
      app.ended((await rollBackChange(app.author, changeId, await previewRollback(app.author, changeId))).id),

    /** Approves and applies, and expects that to succeed. */
    async land(changeId) {
      const change = await app.run(changeId);
      expect(change.outcome.message).toBeUndefined();
      expect(change.status).toBe('applied');
      return change;
    },
  };

  beforeAll(async () => {
    own = await environment();
    storage = await testStorage({ seededBy: seederFor(own) });
    await start();
    app.author = await findUserByEmail(SANDBOX_ACCOUNTS.author.email);
    app.reviewer = await findUserByEmail(SANDBOX_ACCOUNTS.reviewer.email);
    app.projectId = (await listProjects(app.author)).find(({ name }) => name === SANDBOX_PROJECT).id;
  });
  afterEach(() => {
    app.emulator.clearFaults();
    app.emulator.setTiming({ operationTimeMs: 0, latencyMs: 0 });
  });
  afterAll(async () => {
    await stop?.();
    await storage.remove();
  });
  return app;
}

/** An edit that sets one field of one resource. */
export const setting = (link, path, value) => (document) =>
  withResource(
    document,
    withValue(
      document.resources.find((one) => linkOf(one) === link),
      parsePath(path),
      value,
    ),
  );

/** What a call is refused with. */
export const refusalOf = (call) =>
  call.then(
    () => expect.unreachable('The call was not refused.'),
    (error) => (error.name === 'Refusal' ? error : Promise.reject(error)),
  );
