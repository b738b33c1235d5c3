import { z } from 'zod';
import { WRITERS } from '@/lib/model/owner-signs';
import { search } from '@/lib/services/search';
import { FOUND_KINDS } from '@/lib/services/views/search';
import { get } from '../route';
import { ChangeRef } from '../schemas/changes';
import { Link, ProjectRef, Titled } from '../schemas/common';
import { HealthVerdict } from '../schemas/load-balancers';

const LoadBalancer = Titled.extend({ writer: z.enum(WRITERS) });

const Route = z.object({
  loadBalancer: LoadBalancer,
  project: ProjectRef,
  urls: z.array(z.string()).describe('The URL that was followed, and then each that it redirects to.'),
  rule: z.string().optional(),
  services: z.array(z.object({ link: Link, percent: z.number(), health: HealthVerdict.optional() })),
  ending: z.string().optional().describe('Why it reaches no service, where it does not.'),
  doubt: z.string().optional().describe('Why the URL may not come to this load balancer at all.'),
});

export const SEARCH_ROUTES = {
  search: get('/search', {
    summary: 'Find where a URL goes, or a load balancer, a resource or a change',
    description: 'It gives the first few of each kind, exact matches first.',
    needs: 'viewer',
    query: z.object({ q: z.string().describe('A URL, a host, an address or part of a name.') }),
    reply: z.object({
      routes: z.array(Route),
      loadBalancers: z.array(
        LoadBalancer.extend({ project: ProjectRef, matches: z.array(z.string()), health: HealthVerdict }),
      ),
      resources: z.array(z.object({ link: Link, project: ProjectRef, usedBy: Titled.optional() })),
      changes: z.array(ChangeRef),
      more: z.array(z.enum(FOUND_KINDS)).describe('The kinds that have more matches than are given.'),
    }),
    run: ({ user, query }) => search(user, query.q),
  }),
};
