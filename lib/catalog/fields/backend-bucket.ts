import type { Fields } from '../field';
import { choice, field, matching, oneOf } from './build';
import { CACHE_KEY, cdnPolicy, COMPRESSION, CUSTOM_HEADERS, EDGE_SECURITY_POLICY, ENABLE_CDN } from './cdn';
import { DESCRIPTION, IDENTITY, PARAMS, USED_BY } from './common';
import { onlyOn, unsettledOn } from './conditions';

export const BACKEND_BUCKET: Fields = {
  ...IDENTITY,
  bucketName: {
    label: 'Cloud Storage bucket',
    help: 'The bucket whose objects are served. They must be readable by the public.',
    type: matching(
      /^[a-z\d][a-z\d._-]+[a-z\d]$/,
      'a bucket’s name alone: lower-case letters, digits, dots, hyphens and underscores',
      222,
    ),
    required: true,
  },
  enableCdn: ENABLE_CDN,
  cdnPolicy: cdnPolicy({
    queryStringWhitelist: CACHE_KEY.onlyParameters,
    includeHttpHeaders: CACHE_KEY.headers,
  }),
  compressionMode: COMPRESSION,
  edgeSecurityPolicy: EDGE_SECURITY_POLICY,
  customResponseHeaders: field('Custom response headers', 'Write each as Name: value.', CUSTOM_HEADERS, {
    when: [unsettledOn('RA', 'IA', 'XA')],
  }),
  loadBalancingScheme: {
    label: 'Scheme',
    help: 'Left unset, the bucket serves global external and classic load balancers.',
    type: oneOf(
      choice('EXTERNAL_MANAGED', 'External, managed', onlyOn('RA', 'GA'), unsettledOn('GA')),
      choice('INTERNAL_MANAGED', 'Internal, managed', onlyOn('IA', 'XA')),
    ),
    required: [{ types: ['RA', 'IA', 'XA'] }],
  },
  description: DESCRIPTION,
  params: PARAMS,
  usedBy: USED_BY,
};
