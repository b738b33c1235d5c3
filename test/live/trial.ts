import { setTimeout as sleep } from 'node:timers/promises';
import { diffResources } from '@/lib/diff/diff';
import { documentOf } from '@/lib/model/document';
import { lastSegment } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { planOffline } from '@/lib/plan/offline';
import { proposeDeletion, proposeDocument } from '@/lib/services/changes/propose';
import { getChange } from '@/lib/services/changes/queries';
import { withdrawChange } from '@/lib/services/changes/review';
import { applyChange } from '@/lib/services/changes/start';
import { scanNow } from '@/lib/services/drift/scan';
import { getLoadBalancer } from '@/lib/services/load-balancers/queries';
import { consentTo } from '../consent';
import { wordsOf } from './report';

const fieldLine = ({ resource, path, before, after }) =>
  `${lastSegment(resource)} ${path}: ${JSON.stringify(before)} against ${JSON.stringify(after)}`;

async function apply(user, { id }) {
  let change = await getChange(user, id);
  await applyChange(user, id, consentTo(change));
  do await sleep(250);
  while (['queued', 'applying'].includes((change = await getChange(user, id)).status));
  if (change.status === 'failed') await withdrawChange(user, id);
  return change;
}

const faultsOfRun = ({ title, status, outcome }) =>
  status === 'applied' ? [] : [`“${title}” ended as ${status}: ${outcome.message}`];

/** Creates a subject, edits it, checks it, and deletes it. Gives what was live, and all that went wrong. */
export async function tryOut(user, projectId, { document, edits = [] }, whileLive?) {
  const created = await apply(user, await proposeDocument(user, { projectId }, document));
  const [id, faults] = [created.loadBalancerId, faultsOfRun(created)];
  if (!id) return { live: [], faults };
  let live = [];
  try {
    for (const edit of edits)
      if (faults.length === 0) faults.push(...faultsOfRun(await apply(user, await edit(user, id))));
    if (faults.length === 0) {
      await scanNow(user, projectId);
      const found = await getLoadBalancer(user, id);
      live = found.live;
      const { name, subject } = found.document;
      faults.push(
        ...(found.drift.state === 'unknown' ? ['A scan could not read all of it.'] : []),
        ...found.openDrift.map((field) => `Drift, applied against live: ${fieldLine(field)}`),
        ...found.notKept.map((field) => `Not kept, sent against stored: ${fieldLine(field)}`),
        ...planOffline(found.document, documentOf(live, name, subject)).steps.map(
          ({ method, resource }) => `Planned again: ${method} ${resource}`,
        ),
      );
      await whileLive?.({ id, live });
    }
  } catch (error) {
    faults.push(wordsOf(error));
  }
  const deleted = await proposeDeletion(user, id)
    .then((change) => apply(user, change))
    .then(faultsOfRun, (error) => [wordsOf(error)]);
  return { live, faults: [...faults, ...deleted.map((fault) => `Deleting it: ${fault}`)] };
}

/** No domain of a trial points at its load balancer, so Google never issues its certificates. */
const ONCE_ISSUED = ['subjectAlternativeNames', 'sanDnsnames', 'expireTime', 'certificate', 'pemCertificate'];

/** Addresses differ by nature. A field that only one side has counts, though it is output-only or at its default. */
export function differences(emulated, real) {
  const values = diffResources(emulated, real).filter(({ path }) => !/^(IPAddress|address)$/.test(path));
  const oneSided = real.flatMap((resource) => {
    const twin = emulated.find((one) => linkOf(one) === linkOf(resource)) ?? resource;
    const keys = [...new Set([...Object.keys(twin), ...Object.keys(resource)])].filter(
      (key) => key in twin !== key in resource && !ONCE_ISSUED.includes(key),
    );
    return keys.map((path) => ({
      resource: linkOf(resource),
      path,
      before: twin[path],
      after: resource[path],
    }));
  });
  return [...new Set([...values, ...oneSided].map(fieldLine))].map(
    (line) => `Emulator against Google: ${line}`,
  );
}
