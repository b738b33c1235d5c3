import { lastSegment } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { isOptional } from '@/lib/model/unread';
import { wordsOf } from './report';

export async function write(gateway, method, { selfLink: link, ...body }) {
  const call = { method, link, body: method === 'insert' ? body : undefined };
  await gateway.awaitOperation(await gateway.start(call, crypto.randomUUID()));
}

/** Deletes all that has this run's prefix, also what a failed trial left. Gives what it could not delete or see. */
export async function cleanUp(gateway, { project, region, prefix }, made) {
  const reads = [
    await gateway.readProject(project),
    await gateway.readCertificateManager(project, ['global', `regions/${region}`]),
  ];
  const found = reads.flatMap(({ resources }) => resources).map(linkOf);
  const left = new Map(
    [
      ...found.filter((link) => lastSegment(link).startsWith(`${prefix}-`) && !made.includes(link)),
      ...made.toReversed(),
    ].map((link) => [link, '']),
  );
  // What is in use can go once its user has gone.
  for (let size = Infinity; left.size > 0 && left.size < size;) {
    size = left.size;
    for (const selfLink of left.keys())
      await write(gateway, 'delete', { selfLink }).then(
        () => left.delete(selfLink),
        (error) => (error.reason === 'notFound' ? left.delete(selfLink) : left.set(selfLink, wordsOf(error))),
      );
  }
  const unlisted = reads.flatMap(({ failures }) => failures).filter((failure) => !isOptional(failure));
  return [
    ...[...left].map(([link, why]) => `NOT CLEANED UP: ${link}: ${why}`),
    ...unlisted.map(({ error }) => `Something named ${prefix}-… may be left. ${error.message}`),
  ];
}
