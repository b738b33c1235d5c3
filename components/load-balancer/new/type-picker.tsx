import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { SelectField } from '@/components/ui/select-field';
import { chooseType, type Answers } from '@/lib/edit/chooser';
import { ALL_TYPES, TYPES, type TypeCode } from '@/lib/model/load-balancer-types';
import { ChoiceCards } from './choice-cards';

const PURPOSES: Record<TypeCode, string> = {
  GA: 'One global IP address. The usual choice for a public site.',
  CA: 'The older global type. It has fewer routing features, but supports the Standard tier.',
  RA: 'Public, with traffic and TLS kept in one region.',
  IA: 'For clients inside your network, in one region.',
  XA: 'For clients inside your network, with backends in several regions.',
  GP: 'Public TCP or TLS, on one global IP address.',
  CP: 'The older global type. It also supports the Standard tier.',
  RP: 'Public TCP, kept in one region.',
  IP: 'TCP inside your network, in one region.',
  XP: 'TCP inside your network, with backends in several regions.',
  EN: 'Public TCP or UDP. Backends see the client’s address.',
  TP: 'The older type, for single instances and legacy health checks.',
  IN: 'TCP or UDP inside your network. Backends see the client’s address.',
  SM: 'Routing for sidecar proxies and gRPC clients, with no address of its own.',
};

const COMMON: TypeCode[] = ['GA', 'CA', 'RA', 'IA'];

const QUESTIONS: { key: keyof Answers; label: string; yes: string; no: string }[] = [
  { key: 'http', label: 'What is the traffic?', yes: 'HTTP or HTTPS', no: 'Other TCP or UDP' },
  { key: 'internet', label: 'Where are the clients?', yes: 'On the internet', no: 'Inside my network' },
  { key: 'oneRegion', label: 'Must it stay in one region?', yes: 'Yes', no: 'No' },
  { key: 'passthrough', label: 'Do you need UDP, or the client’s IP address?', yes: 'Yes', no: 'No' },
];

export function TypePicker({
  type,
  onChange,
}: {
  type: TypeCode;
  onChange: (type: TypeCode) => void;
}): ReactNode {
  const [view, setView] = useState<'common' | 'all' | 'questions'>(COMMON.includes(type) ? 'common' : 'all');
  const [answers, setAnswers] = useState<Answers>({
    http: true,
    internet: true,
    oneRegion: false,
    passthrough: false,
  });
  function answer(next: Answers): void {
    setAnswers(next);
    setView('questions');
    onChange(chooseType(next).type);
  }
  const actions = (
    <>
      {view !== 'all' && (
        <Button size="sm" variant="ghost" onClick={() => setView('all')}>
          Show all {ALL_TYPES.length} types
        </Button>
      )}
      {view !== 'questions' && (
        <Button size="sm" onClick={() => answer(answers)}>
          Help me choose
        </Button>
      )}
    </>
  );
  return (
    <Card title="Type" actions={actions}>
      {view === 'questions' ? (
        <div className="grid gap-3 sm:grid-cols-2">
          {QUESTIONS.filter(({ key }) => key !== 'passthrough' || !answers.http).map(
            ({ key, label, yes, no }) => (
              <SelectField
                key={key}
                label={label}
                value={String(answers[key])}
                options={[
                  ['true', yes],
                  ['false', no],
                ]}
                onChange={({ target }) => answer({ ...answers, [key]: target.value === 'true' })}
              />
            ),
          )}
          <Notice role="status" tone="accent" title={TYPES[type].name} className="col-span-full">
            {chooseType(answers).reasons.join(' ')}
          </Notice>
        </div>
      ) : (
        <ChoiceCards
          label="Type"
          value={type}
          onChange={onChange}
          options={(view === 'all' ? ALL_TYPES : COMMON).map((value) => ({
            value,
            title: TYPES[value].name,
            description: PURPOSES[value],
          }))}
        />
      )}
    </Card>
  );
}
