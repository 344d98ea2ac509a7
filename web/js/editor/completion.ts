import {
  type Completion,
  type CompletionSource,
  acceptCompletion,
  moveCompletionSelection,
  selectedCompletion,
} from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import type { EditorView } from '@codemirror/view';
import { KEYWORDS, WORD } from './language.js';

/** The user's own names come before the language's. */
const BOOSTS: Record<string, number> = { column: 3, table: 2, keyword: 1 };

export function completeFrom(vocabulary: () => string[]): CompletionSource {
  return (context) => {
    // matchBefore() rebuilds the pattern without its Unicode flag.
    const line = context.state.doc.lineAt(context.pos);
    const before = line.text.slice(Math.max(0, context.pos - line.from - 100), context.pos - line.from);
    const word = new RegExp(`${WORD.source}$`, 'u').exec(before)?.[0] ?? '';
    const inText = /^(string|comment)$/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
    if (inText || (word.length < 2 && !context.explicit)) return null;

    const words = [...vocabulary(), ...KEYWORDS.flatMap((keyword) => ['keyword', keyword, ''])];
    const options: Completion[] = [];
    for (let index = 0; index < words.length; index += 3) {
      const [type = '', label = '', detail] = words.slice(index, index + 3);
      options.push({ type, label, detail, boost: BOOSTS[type] });
    }
    return { from: context.pos - word.length, options, validFor: new RegExp(`^${WORD.source}$`, 'u') };
  };
}

export function acceptFirstOrSelected(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}
