import { z } from 'zod';
import { changeAsMarkdown } from '@/lib/services/changes/markdown';
import { createShareLink, listShareLinks, revokeShareLink } from '@/lib/services/changes/share';
import { runtime } from '@/lib/services/runtime';
import { urls } from '@/lib/urls';
import { PageQuery, pageOf, slice } from '../paging';
import { route } from '../route';
import { oneOf, Time } from '../schemas/common';
import { changeReply } from './change-reply';

const ShareLink = z
  .object({
    id: z.string(),
    label: z.string(),
    createdByName: z.string(),
    expiresAt: Time,
    state: oneOf('active', 'expired', 'revoked'),
  })
  .meta({ id: 'ShareLink' });

export const SHARING_ROUTES = [
  route(
    {
      name: 'getChangeAsMarkdown',
      method: 'get',
      path: '/changes/{id}/markdown',
      summary: 'Describe a change for a ticket or a pull request',
      needs: 'viewer',
      reply: z.object({ markdown: z.string() }),
    },
    async ({ user, params }) => {
      const change = await changeReply(user, params);
      return { markdown: changeAsMarkdown(change, change.url) };
    },
  ),
  route(
    {
      name: 'listShareLinks',
      method: 'get',
      path: '/changes/{id}/share-links',
      summary: 'List a change’s share links',
      needs: 'editor',
      query: PageQuery,
      reply: pageOf(ShareLink),
    },
    async ({ user, params, query }) => slice(await listShareLinks(user, params.id), query),
  ),
  route(
    {
      name: 'createShareLink',
      method: 'post',
      path: '/changes/{id}/share-links',
      summary: 'Let somebody with no account read a change',
      needs: 'editor',
      body: z.strictObject({ label: z.string().optional(), days: z.int().optional() }),
      reply: ShareLink.extend({ url: z.string().describe('It is not given out again.') }),
      status: 201,
    },
    async ({ user, params, body }) => {
      const { token, ...link } = await createShareLink(user, params.id, body);
      return { ...link, url: runtime().settings.url + urls.sharedChange(token) };
    },
  ),
  route(
    {
      name: 'revokeShareLink',
      method: 'delete',
      path: '/changes/{id}/share-links/{linkId}',
      summary: 'Revoke a share link',
      needs: 'editor',
    },
    ({ user, params }) => revokeShareLink(user, params.id, params.linkId),
  ),
];
