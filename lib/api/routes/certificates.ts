import { z } from 'zod';
import { CERTIFICATE_STATUSES } from '@/lib/journey/host-certificates';
import { getDomains } from '@/lib/services/certificates/domains';
import { listCertificates } from '@/lib/services/certificates/list';
import {
  proposeCertificateMap,
  proposeDomainRemoval,
  proposeDomains,
} from '@/lib/services/certificates/propose';
import { listSubjects } from '@/lib/services/load-balancers/subjects';
import { countIn, PageQuery, pageOf, slice } from '../paging';
import { get } from '../route';
import { Trouble } from '../schemas/changes';
import { Id, Link, named, NamedRef, ProjectRef, Time, Titled } from '../schemas/common';
import { LoadBalancerSummary } from '../schemas/load-balancers';
import { postChange } from './changes';

const Certificate = named('Certificate', {
  link: Link,
  isManaged: z.boolean().describe('Google issues and renews it.'),
  hosts: z.array(z.string()),
  status: z.enum([...CERTIFICATE_STATUSES, 'unchecked']),
  expiresAt: Time.optional(),
});

const PROPOSES = { needs: 'editor', status: 201 } as const;
const description = z.string().optional().describe('A note for the reviewer.');

export const CERTIFICATE_ROUTES = {
  listCertificates: get('/certificates', {
    summary: 'List certificates: those with problems first, then by expiry',
    needs: 'viewer',
    query: PageQuery.extend({
      projectId: Id.optional(),
      search: z.string().optional().describe('Part of a name or a host.'),
    }),
    reply: pageOf(Certificate.extend({ project: ProjectRef, users: z.array(Titled) })).extend({
      notChecked: z
        .array(z.object({ project: ProjectRef, message: z.string() }))
        .describe('The projects whose certificates may be missing or out of date.'),
    }),
    async run({ user, query: { cursor, limit, ...filter } }) {
      const skip = countIn(cursor) ?? 0;
      const { certificates, total, notChecked } = await listCertificates(user, filter, { skip, take: limit });
      return {
        items: certificates,
        notChecked,
        next: skip + limit < total ? String(skip + limit) : undefined,
      };
    },
  }),
  listCertificateMaps: get('/certificate-maps', {
    summary: 'List certificate maps, by name',
    needs: 'viewer',
    query: PageQuery.extend({ projectId: Id.optional() }),
    reply: pageOf(
      z.object({
        link: Link,
        project: ProjectRef,
        subject: LoadBalancerSummary.optional().describe(
          'Present once it is adopted or watched. Its id works wherever a load balancer’s does.',
        ),
        users: z.array(Titled).describe('The load balancers that use it.'),
      }),
    ),
    run: async ({ user, query }) =>
      slice(await listSubjects(user, 'certificate-map', { projectId: query.projectId }), query),
  }),
  proposeCertificateMap: postChange('/projects/{id}/certificate-maps', {
    ...PROPOSES,
    summary: 'Propose a new, empty certificate map',
    body: z.strictObject({ name: z.string() }),
    run: ({ user, params, body }) => proposeCertificateMap(user, params.id, body),
  }),
  getDomains: get('/load-balancers/{id}/domains', {
    summary: 'Show which certificate serves each host',
    description: 'As last scanned. It takes a certificate map’s id too.',
    needs: 'viewer',
    reply: z.object({
      domains: z.array(
        z.object({
          host: z.string(),
          state: z.enum(['active', 'pending', 'unchecked', 'failed', 'expired', 'none']),
          certificate: Certificate.optional(),
          entry: Link.optional().describe('The entry of a map that serves it.'),
          owner: NamedRef.optional().describe('On a map: the load balancer that the entry is part of.'),
        }),
      ),
      idle: z.array(Certificate).describe('Its certificates that serve no host at present.'),
      troubles: z.array(Trouble).describe('With the DNS records to create.'),
      notChecked: z.string().optional().describe('Why Certificate Manager could not be read.'),
    }),
    run: ({ user, params }) => getDomains(user, params.id),
  }),
  proposeDomains: postChange('/load-balancers/{id}/domains', {
    ...PROPOSES,
    summary: 'Propose to add domains, or to replace their certificate',
    description: 'It takes a certificate map’s id too.',
    body: z.strictObject({
      domains: z.array(z.string()),
      upload: z
        .strictObject({ certificate: z.string(), privateKey: z.string() })
        .optional()
        .describe('In PEM form. If it is left out, Google issues the certificate.'),
      pathMatcher: z.string().optional().describe('The path matcher that their requests follow.'),
      service: Link.optional().describe(
        'Or the service that gets them. With neither, they go where they would go now.',
      ),
      description,
    }),
    run: ({ user, params, body }) => proposeDomains(user, params.id, body),
  }),
  proposeDomainRemoval: postChange('/load-balancers/{id}/domain-removal', {
    ...PROPOSES,
    summary: 'Propose to remove a domain',
    description: 'It takes a certificate map’s id too.',
    body: z.strictObject({ domain: z.string(), description }),
    run: ({ user, params, body }) => proposeDomainRemoval(user, params.id, body),
  }),
};
