import type { SyntaxNode, Tree } from '@lezer/common';
import type { Path } from '@/lib/model/path';

export type Range = { from: number; to: number };

const COLLECTION = /^(Block|Flow)(Mapping|Sequence)$/;

/** The mapping or sequence that a node holds, past any anchor or tag. */
function collectionIn(node: SyntaxNode | null): SyntaxNode | null {
  return !node || COLLECTION.test(node.name) ? node : collectionIn(lastContentOf(node));
}

function lastContentOf(node: SyntaxNode): SyntaxNode | null {
  let child = node.lastChild;
  while (child && /^(Comment|DocEnd)$/.test(child.name)) child = child.prevSibling;
  return child;
}

/** Where a path stands in YAML text: its key, or the first line of its item. A path that ends early gives its nearest parent. */
export function rangeOf(tree: Tree, text: string, path: Path): Range | undefined {
  let node = tree.topNode.getChild('Document');
  let found: SyntaxNode | undefined;
  const keyOf = (pair: SyntaxNode): SyntaxNode => pair.getChild('Key') ?? pair;
  const spelling = ({ from, to }: Range): string => text.slice(from, to).replace(/^["']|["']$/g, '');
  for (const part of path) {
    const collection = collectionIn(node);
    const child =
      typeof part === 'number'
        ? collection?.getChildren('Item')[part]
        : collection?.getChildren('Pair').find((pair) => spelling(keyOf(pair)) === part);
    if (!child) break;
    node = child;
    found = typeof part === 'number' ? child : keyOf(child);
  }
  if (!found) return undefined;
  const lineEnd = text.indexOf('\n', found.from);
  return { from: found.from, to: lineEnd < 0 ? found.to : Math.min(found.to, lineEnd) };
}

/** The smallest replacement that turns one text into another, so that the cursor and the scroll stay put. */
export function replacement(before: string, after: string): Range & { insert: string } {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
