import type { ReactNode } from 'react';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { SelectField } from '@/components/ui/select-field';
import { NoteField } from '@/components/ui/text-field';
import { Time } from '@/components/ui/time';
import { whyNot } from '@/components/ui/why-not';
import { some } from '@/lib/journey/finding';
import { capitalised } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import { emergenciesOf } from '@/lib/services/on-call/reviews';
import type { EmergencyView } from '@/lib/services/views/on-call';
import { reviewEmergencyAction } from './actions';

export function Emergencies({
  title,
  emergencies,
}: {
  title: string;
  emergencies: EmergencyView[];
}): ReactNode {
  if (emergencies.length === 0) return null;
  return (
    <Card title={title} flush>
      <ul className="divide-y">
        {emergencies.map((emergency) => (
          <Emergency key={emergency.id} emergency={emergency} />
        ))}
      </ul>
    </Card>
  );
}

/** For the page of a change, a batch, a drain or a rollout. */
export async function ReviewsAfterwards({
  user,
  subjectIds,
}: {
  user: User;
  subjectIds: string[];
}): Promise<ReactNode> {
  return <Emergencies title="Started without approval" emergencies={await emergenciesOf(user, subjectIds)} />;
}

function Emergency({ emergency }: { emergency: EmergencyView }): ReactNode {
  const { id, page, title, reason, userName, at, awaitedIn, reviews, mayReview } = emergency;
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
      <div className="grid min-w-0 flex-1 basis-48 grid-cols-1 gap-1 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Link href={page} className="link font-medium">
            {title}
          </Link>
          {awaitedIn.length > 0 && <Badge tone="danger">Not reviewed yet</Badge>}
        </p>
        <p className="whitespace-pre-wrap">{reason}</p>
        <p className="text-muted text-xs">
          By {userName}, <Time at={at} />
          {awaitedIn.length > 0 && ` · another approver must review it in ${some(awaitedIn)}`}
        </p>
        {reviews.map((review) => (
          <p key={review.at} className="text-xs">
            <Badge tone={review.verdict === 'justified' ? 'neutral' : 'warning'}>
              {capitalised(review.verdict)}
            </Badge>{' '}
            <span className="text-muted">
              by {review.userName} for {some(review.projects)}, <Time at={review.at} />
            </span>{' '}
            {review.comment}
          </p>
        ))}
      </div>
      {awaitedIn.length > 0 && (
        <ActionDialog
          trigger="Review…"
          disabledReason={whyNot(mayReview)}
          title={`Review “${title}”`}
          description="Your verdict goes in the audit log and the auditor’s report. It undoes nothing."
          action={reviewEmergencyAction.bind(null, id)}
          submit="Record review"
        >
          <SelectField
            label="Verdict"
            name="verdict"
            options={[
              ['justified', 'Justified: it could not wait'],
              ['questioned', 'Questioned: it should have been handled differently'],
            ]}
          />
          <NoteField label="Comment" hint="Needed if you question it." name="comment" />
        </ActionDialog>
      )}
    </li>
  );
}
