import { api } from '@/lib/api/app';

const handle = async (request: Request): Promise<Response> => api.fetch(request);

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
