import type { ChangeWindow } from '@/lib/records/windows';
import { db } from './client';

export type WindowRow = ChangeWindow & { id: string; createdByName: string; createdAt: Date };

/** Those of these projects, or of any, and those for all projects. A freeze that has ended is left out. */
export const findWindows = (projectIds?: string[], at = new Date()): Promise<WindowRow[]> =>
  db().changeWindow.findMany({
    where: {
      AND: [
        projectIds ? { OR: [{ projectId: { in: projectIds } }, { projectId: null }] } : {},
        { OR: [{ endsAt: null }, { endsAt: { gt: at } }] },
      ],
    },
    orderBy: [{ startsAt: 'asc' }, { id: 'asc' }],
  }) as Promise<WindowRow[]>;

export const findWindow = async (id: string): Promise<WindowRow | undefined> =>
  ((await db().changeWindow.findUnique({ where: { id } })) as WindowRow | null) ?? undefined;

export const insertWindow = (data: ChangeWindow & { createdByName: string }): Promise<WindowRow> =>
  db().changeWindow.create({ data }) as Promise<WindowRow>;

export async function updateWindow(
  id: string,
  data: ChangeWindow & { createdByName: string },
): Promise<void> {
  await db().changeWindow.update({ where: { id }, data, select: { id: true } });
}

/** False if it was gone already. */
export const deleteWindow = async (id: string): Promise<boolean> =>
  (await db().changeWindow.deleteMany({ where: { id } })).count > 0;

/** The audit log keeps their record. */
export async function deleteEndedFreezes(): Promise<void> {
  await db().changeWindow.deleteMany({ where: { endsAt: { lte: new Date() } } });
}
