import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { DocumentError } from '@/lib/formats/document-error';
import { log } from '@/lib/log';
import { explainOutage } from '@/lib/services/health';
import { isRefusal, type RefusalKind } from '@/lib/services/refusal';
import { named, Problem } from './schemas/common';

/** RFC 9457. */
export const ProblemDetails = named('ProblemDetails', {
  title: z.string(),
  status: z.int(),
  detail: z.string().describe('What is wrong and what to do, for a person.'),
  code: z
    .enum(['nothing-to-change', 'other-version', 'unacknowledged', 'draft-behind', 'frozen'])
    .optional()
    .describe(
      'Present for these refusals: a proposal matches what is live or conflicts with later revisions; a decision does not name the latest version or a risk; a freeze or a window blocks the time.',
    ),
  errors: z
    .array(z.object({ field: z.string(), message: z.string() }))
    .optional()
    .describe('The invalid fields of the request.'),
  problems: z.array(Problem).optional().describe('The rules that a load balancer breaks.'),
});

export type ProblemDetails = z.output<typeof ProblemDetails>;

/** A request that is turned away before it reaches a service. */
export class Rejection extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly more: Pick<ProblemDetails, 'errors'> & { headers?: Record<string, string> } = {},
  ) {
    super(detail);
  }
}

const STATUSES: Record<RefusalKind, number> = {
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  invalid: 422,
  unavailable: 503,
};

export function problemResponse(thrown: Error): Response {
  const error = explainOutage(thrown);
  if (error instanceof Rejection) return respond(error.status, error.message, error.more);
  if (isRefusal(error))
    return respond(STATUSES[error.kind], error.message, { code: error.code, problems: error.problems });
  if (error instanceof DocumentError) return respond(STATUSES.invalid, error.message);
  log.error(error, 'An API request met an unexpected error.');
  return respond(500, 'Plumbline met an unexpected error. Its log has the details.');
}

function respond(
  status: number,
  detail: string,
  { headers, ...members }: Rejection['more'] & Pick<ProblemDetails, 'code' | 'problems'> = {},
): Response {
  const body = ProblemDetails.parse({ title: STATUS_CODES[status], status, detail, ...members });
  return Response.json(body, { status, headers: { 'content-type': 'application/problem+json', ...headers } });
}
