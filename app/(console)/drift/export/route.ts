import type { NextRequest } from 'next/server';
import { requireUser } from '@/lib/auth/session';
import { exportHistory } from '@/lib/services/history/export';
import { isRefusal } from '@/lib/services/refusal';

export async function GET({ nextUrl: { searchParams } }: NextRequest): Promise<Response> {
  const user = await requireUser();
  const [format, projectId, loadBalancerId, from, to] = [
    'format',
    'project',
    'loadBalancer',
    'from',
    'to',
  ].map((name) => searchParams.get(name) || undefined);
  try {
    return await exportHistory(user, { format, projectId, loadBalancerId, from, to });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return new Response(`${error.message}\n`, { status: error.kind === 'not-found' ? 404 : 400 });
  }
}
