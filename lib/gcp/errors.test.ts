import { expect, test } from 'vitest';
import { describeCorpus, readCorpus } from '@/test/corpus';
import { apiError } from '@/test/mock-server';
import { errorFromOperation, errorFromReply } from './errors';

const invalid = (message) => errorFromReply(...apiError(400, 'invalid', message));

test.each([
  [
    "Invalid value for field 'resource.backends[0].balancingMode': 'CONNECTION'. Not with HTTP",
    'backends[0].balancingMode',
    'The value "CONNECTION" of backends[0].balancingMode was refused. Not with HTTP.',
  ],
  ["Invalid value for field 'resource.IPAddress': ''.", 'IPAddress', 'The value of IPAddress was refused.'],
  [
    "Required field 'resource.port_range' not specified",
    'portRange',
    "Required field 'resource.port_range' not specified.",
  ],
  ['No such thing', undefined, 'No such thing.'],
])('%s', (said, field, message) => {
  expect(invalid(said)).toMatchObject({ field, message });
});

test.each([
  "Invalid value for field 'resource.privateKey': 'hunter2\nhunter2'. Unreadable.",
  `Invalid value for field 'resource.iap': '{"oauth2ClientSecret": "hunter2"}'. Unreadable.`,
])('a secret that Google quotes is left out: %j', (said) => {
  expect(invalid(said).message).toMatch(/^The value of \w+ was refused. Unreadable.$/);
});

test("an operation's error has a reply's reason, and its field", () => {
  const errors = [{ code: 'INVALID_FIELD_VALUE', location: 'resource.timeoutSec', message: 'Too long' }];
  expect(errorFromOperation({ error: { errors } })).toMatchObject({ reason: 'invalid', field: 'timeoutSec' });
});

test.each([
  [403, 'userRateLimitExceeded', 'Slow down.', true],
  [403, 'RESOURCE_OPERATION_RATE_EXCEEDED', 'Operation rate exceeded.', true],
  [403, 'forbidden', "Quota exceeded for quota metric 'Reads' and limit 'Reads per minute' of it.", true],
  [403, 'quotaExceeded', "Quota exceeded for quota group 'g' and limit 'Lists per 100 seconds'.", true],
  [403, 'quotaExceeded', "Quota 'BACKEND_SERVICES' exceeded. Limit: 50.0 globally.", false],
  [504, 'deadlineExceeded', 'Too slow.', true],
])('%i %s: %s is worth another try: %s', (status, reason, said, retryable) => {
  const error = errorFromReply(...apiError(status, reason, said));
  expect(error.retryable).toBe(retryable);
  expect(error.reason === 'rateLimitExceeded').toBe(retryable && status === 403);
});

describeCorpus('recorded errors', () => {
  test('each keeps its reason and words, and none shows a stack trace', () => {
    for (const { status, body } of readCorpus('recordings/errors.json').filter(
      ({ status }) => status >= 400,
    )) {
      const error = errorFromReply(status, body);
      expect(error.reason).toBe(body.error.errors[0].reason);
      expect(error.retryable).toBe(error.reason === 'resourceNotReady');
      expect(error.message).toContain(body.error.message);
      expect(error.message).not.toContain('java.lang');
    }
  });
});
