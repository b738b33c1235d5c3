import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const colour = (token: string): string => `var(--color-${token})`;
const tint = (token: string): string => `color-mix(in srgb, ${colour(token)} 22%, transparent)`;
const underline = (token: string): Record<string, string> => ({
  backgroundImage: 'none',
  textDecoration: `underline wavy ${colour(token)}`,
  textUnderlineOffset: '3px',
});
const control = {
  background: colour('surface'),
  color: colour('ink'),
  border: `1px solid ${colour('line-strong')}`,
  borderRadius: '4px',
};

/** The console's own tokens, so that light and dark follow the page. */
export const yamlTheme: Extension = [
  EditorView.theme({
    '&': { height: '100%', fontSize: '13px' },
    '&.cm-focused': { outline: `2px solid ${colour('accent')}`, outlineOffset: '-1px' },
    '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '20px', fontVariantLigatures: 'none' },
    '.cm-cursor': { borderLeftColor: colour('ink') },
    '.cm-gutters': { background: colour('surface'), color: colour('faint'), borderColor: colour('line') },
    '.cm-activeLine, .cm-activeLineGutter': { background: 'transparent' },
    '.cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground': {
      background: tint('accent'),
    },
    '.cm-selectionMatch, .cm-searchMatch': { background: tint('warning') },
    '.cm-panels, .cm-tooltip': { ...control, background: colour('sunken'), borderColor: colour('line') },
    '.cm-textfield, .cm-button, .cm-diagnosticAction, .cm-foldPlaceholder': control,
    '.cm-diagnostic': { maxWidth: '28rem', fontFamily: 'var(--font-sans)' },
    '.cm-lintRange-error': underline('danger'),
    '.cm-lintRange-warning': underline('warning'),
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: colour('accent') },
      { tag: [tags.comment, tags.punctuation, tags.separator], color: colour('faint') },
    ]),
  ),
];
