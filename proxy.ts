import { NextResponse, type NextRequest } from 'next/server';
import { isAllowedHost } from '@/lib/auth/host';
import { settings } from '@/lib/settings';

export function proxy(request: NextRequest): NextResponse {
  if (!isAllowedHost(request.headers.get('host'), settings()))
    return new NextResponse(
      'This console does not answer to that host name. Set PLUMBLINE_URL to use it.\n',
      {
        status: 421,
      },
    );
  // A page can't see its own address, and a review link must survive signing in.
  const headers = new Headers(request.headers);
  headers.set('x-plumbline-path', request.nextUrl.pathname + request.nextUrl.search);
  return NextResponse.next({ request: { headers } });
}

// The API is left out, since Next.js would buffer its bodies and cut them short. It takes no cookies.
export const config = { matcher: '/((?!_next/static|healthz|api/v1/).*)' };
