import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input, Textarea } from '@/components/ui/input';
import type { ValueType } from '@/lib/catalog/field';
import { formatTyped, parseTyped } from '@/lib/catalog/typed-values';
import { asList, asString } from '@/lib/model/json';
import { formatPath, valueAt, type Path } from '@/lib/model/path';
import { parseSecretReference } from '@/lib/model/secret-reference';
import type { ControlProps } from './field-row';
import { useFormScope } from './form-host';

interface TextProps {
  path: Path;
  control: ControlProps;
}

interface Typing {
  value: string;
  onChange: (event: { target: { value: string } }) => void;
  onBlur: () => void;
}

/** Shows the person's own spelling while they type, and the tidy one once they leave the box. */
export function useTyping(settled: string, onText: (text: string) => void): Typing {
  const [typed, setTyped] = useState<string>();
  return {
    value: typed ?? settled,
    onChange: ({ target }) => {
      setTyped(target.value);
      onText(target.value);
    },
    onBlur: () => setTyped(undefined),
  };
}

/** `onText` makes the edit, or returns why the text is no value. Such text stays until the field at `path` is edited. */
export function useParsedText(path: Path, settled: string, onText: (text: string) => string | void): Typing {
  const { host, link } = useFormScope();
  const place = { resource: link, path: formatPath(path) };
  const unparsed = host.unparsed.find((entry) => entry.resource === link && entry.path === place.path);
  return useTyping(unparsed?.text ?? settled, (text) => {
    const error = onText(text);
    if (error) host.keepUnparsed({ ...place, text, error });
  });
}

export function TextControl({
  path,
  control,
  type,
  placeholder,
}: TextProps & { type: ValueType; placeholder?: string }): ReactNode {
  const { resource, set } = useFormScope();
  const typing = useParsedText(path, formatTyped(type, valueAt(resource, path)), (text) => {
    const parsed = parseTyped(type, text);
    return 'error' in parsed ? parsed.error : set(path, parsed.value);
  });
  const format = type.kind === 'string' ? type.format : undefined;
  if (format === 'multiline' || format === 'pem')
    return (
      <Textarea
        {...control}
        {...typing}
        mono={format === 'pem'}
        rows={format === 'pem' ? 6 : 2}
        placeholder={placeholder}
      />
    );
  return (
    <Input
      {...control}
      {...typing}
      mono={path.at(-1) !== 'description'}
      autoComplete="off"
      placeholder={placeholder}
    />
  );
}

/** One item on each line. A comma and a space part items too, except in headers and patterns, which may hold them. */
export function TextListControl({ path, control, item }: TextProps & { item: ValueType }): ReactNode {
  const { resource, set } = useFormScope();
  const holdsCommas = item.kind === 'string' && (item.format === 'header' || item.format === 'regex');
  const typing = useTyping(asList(valueAt(resource, path)).join('\n'), (text) => {
    const items = text.split(holdsCommas ? '\n' : /\n|,(?=\s|$)/).flatMap((line) => line.trim() || []);
    set(path, items.length > 0 ? items : undefined);
  });
  const rows = Math.min(8, typing.value.split('\n').length + 1);
  return <Textarea {...control} {...typing} mono rows={rows} placeholder="One on each line" />;
}

export function SecretControl({ path, control, multiline }: TextProps & { multiline: boolean }): ReactNode {
  const { resource, set } = useFormScope();
  const value = valueAt(resource, path);
  const stored = parseSecretReference(value) !== undefined;
  const typing = useTyping(stored ? '' : (asString(value) ?? ''), (text) => set(path, text || undefined));
  const props = {
    ...control,
    ...typing,
    mono: true,
    placeholder: stored ? 'Stored encrypted. Type to replace it.' : undefined,
  };
  return (
    <div className="flex items-start gap-2">
      {multiline ? (
        <Textarea
          {...props}
          autoComplete="off"
          className="not-placeholder-shown:[-webkit-text-security:disc]"
        />
      ) : (
        <Input {...props} type="password" autoComplete="new-password" />
      )}
      {stored && <Button onClick={() => set(path, undefined)}>Clear</Button>}
    </div>
  );
}
