import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { documentOf } from '@/lib/model/document';
import { DraftSaver } from './draft-saver';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const named = (name) => documentOf([], name);
const accept = async ({ version, document }) => ({ ok: true, value: { version: version + 1, document } });

function open(save) {
  const statuses = [];
  const saver = new DraftSaver(
    { version: 1, document: named('first') },
    save,
    ({ state }) => statuses.push(state),
    () => {},
  );
  return { saver, statuses };
}

test('a burst of edits is one save, once typing pauses', async () => {
  const save = vi.fn(accept);
  const { saver, statuses } = open(save);
  for (const name of ['a', 'ab', 'abc']) saver.update(named(name));
  await vi.runAllTimersAsync();
  expect(save.mock.calls).toEqual([[{ version: 1, document: named('abc') }]]);
  expect(statuses.at(-1)).toBe('saved');
});

test('an edit made during a save follows it, on the new version', async () => {
  const save = vi.fn(accept);
  const { saver, statuses } = open(save);
  save.mockImplementationOnce((draft) => (saver.update(named('later')), accept(draft)));
  saver.update(named('sooner'));
  await saver.flush();
  expect(statuses).not.toContain('saved');
  expect(await saver.flush()).toEqual({ ok: true, value: 3 });
  expect(save).toHaveBeenLastCalledWith({ version: 2, document: named('later') });
});

test('a failed save is shown, and can be tried again', async () => {
  const { saver, statuses } = open(vi.fn(accept).mockRejectedValueOnce(new Error('offline')));
  saver.update(named('a'));
  expect(await saver.flush()).toMatchObject({ ok: false });
  expect(await saver.flush()).toEqual({ ok: true, value: 2 });
  expect(statuses).toEqual(['saving', 'failed', 'saved']);
});

test('after a conflict nothing more is sent', async () => {
  const save = vi.fn(async () => ({ ok: true, value: 'conflict' }));
  const { saver, statuses } = open(save);
  saver.update(named('a'));
  await saver.flush();
  saver.update(named('b'));
  expect(await saver.flush()).toMatchObject({ ok: false });
  expect(save).toHaveBeenCalledOnce();
  expect(statuses.at(-1)).toBe('conflict');
});
