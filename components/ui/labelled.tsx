import { useId, type ReactNode } from 'react';

interface LabelledProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  children: (control: { id: string; 'aria-describedby'?: string; 'aria-invalid'?: true }) => ReactNode;
}

/** A label, a hint and an error, tied to the control that `children` renders. */
export function Labelled({ label, hint, error, children }: LabelledProps): ReactNode {
  const id = useId();
  const note = error ?? hint;
  return (
    <div className="grid content-start gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({
        id,
        'aria-describedby': note ? `${id}-note` : undefined,
        'aria-invalid': error ? true : undefined,
      })}
      {note && (
        <p id={`${id}-note`} className={error ? 'text-danger text-xs' : 'text-muted text-xs'}>
          {note}
        </p>
      )}
    </div>
  );
}
