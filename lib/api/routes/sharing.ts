import { z } from 'zod';
import { changeAsMarkdown } from '@/lib/services/changes/markdown';
import { getChange } from '@/lib/services/changes/queries';
import { createShareLink, listShareLinks, revokeShareLink } from '@/lib/services/changes/share';
import { runtime } from '@/lib/services/runtime';
import { urls } from '@/lib/urls';
import { pageOf, PageQuery, slice } from '../paging';
import { del, get, post } from '../route';
import { named, oneOf, Time } from '../schemas/common';
import { withUrl } from './changes';

const ShareLink = named('ShareLink', {
  id: z.string(),
  label: z.string(),
  createdByName: z.string(),
  expiresAt: Time,
  state: oneOf('active', 'expired', 'revoked'),
});

export const SHARING_ROUTES = {
  getChangeAsMarkdown: get('/changes/{id}/markdown', {
    summary: 'Describe a change for a ticket or a pull request',
    needs: 'viewer',
    reply: z.object({ markdown: z.string() }),
    run: async ({ user, params }) => {
      const change = withUrl(await getChange(user, params.id));
      return { markdown: changeAsMarkdown(change, change.url) };
    },
  }),
  listShareLinks: get('/changes/{id}/share-links', {
    summary: 'List a change’s share links',
    needs: 'editor',
    query: PageQuery,
    reply: pageOf(ShareLink),
    run: async ({ user, params, query }) => slice(await listShareLinks(user, params.id), query),
  }),
  createShareLink: post('/changes/{id}/share-links', {
    summary: 'Let somebody with no account read a change',
    needs: 'editor',
    body: z.strictObject({ label: z.string().optional(), days: z.int().optional() }),
    reply: ShareLink.extend({ url: z.string().describe('It is returned only once.') }),
    status: 201,
    run: async ({ user, params, body }) => {
      const { token, ...link } = await createShareLink(user, params.id, body);
      return { ...link, url: runtime().settings.url + urls.sharedChange(token) };
    },
  }),
  revokeShareLink: del('/changes/{id}/share-links/{linkId}', {
    summary: 'Revoke a share link',
    needs: 'editor',
    run: ({ user, params }) => revokeShareLink(user, params.id, params.linkId),
  }),
};
