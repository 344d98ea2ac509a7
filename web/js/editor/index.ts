// CodeMirror behind the few calls that the page makes. Offsets are in UTF-16 units.
import { autocompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, isolateHistory } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { EditorState, Transaction, type TransactionSpec } from '@codemirror/state';
import { EditorView, type ViewUpdate, keymap, placeholder } from '@codemirror/view';
import { acceptFirstOrSelected, completeFrom } from './completion.js';
import { clickHouseSql } from './language.js';
import { hasAdvice, setAdvice, setFailure, setSteps, stepMarks } from './marks.js';

export interface EditorListener {
  /** The user changed the text, all but `head` units at its start and `tail` at its end. */
  edited(text: string, head: number, tail: number): void;
  /** The user asked to run up to the statement at this offset. */
  runTo(offset: number): void;
  /** Names to complete, as kind, name and detail, in threes. */
  vocabulary(): string[];
}

export class Editor {
  readonly #view: EditorView;
  #cancelMarks = (): void => undefined;

  constructor(parent: HTMLElement, listener: EditorListener, readOnly: boolean) {
    const runTo = (offset: number): boolean => {
      listener.runTo(offset);
      return true;
    };
    this.#view = new EditorView({
      parent,
      extensions: [
        keymap.of([
          { key: 'Mod-Enter', run: ({ state }) => runTo(state.selection.main.to) },
          { key: 'Shift-Mod-Enter', run: ({ state }) => runTo(state.doc.length) },
          { key: 'Tab', run: acceptFirstOrSelected },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        history(),
        EditorState.readOnly.of(readOnly),
        clickHouseSql,
        bracketMatching(),
        // Nothing is selected at first, so Enter at the end of a line never takes a suggestion by accident.
        autocompletion({ override: [completeFrom(() => listener.vocabulary())], selectOnOpen: false, icons: false }),
        stepMarks(runTo),
        placeholder('Paste or type SQL, then press Run all.'),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'Script', tabindex: '0' }),
        EditorView.updateListener.of((update) => reportEdit(update, listener)),
      ],
    });
  }

  /**
   * `bounds` has a start and an end for each step, and `classes` its CSS classes, with commas between steps. A failure is
   * underlined unless its message is empty. Each transaction makes the browser lay the page out, so one that would only
   * move marks lets the stage be painted first.
   */
  show(text: string, bounds: Uint32Array, classes: string, [from = 0, to = 0]: Uint32Array, message: string): void {
    const names = classes ? classes.split(',') : [];
    const steps = names.map((name, index) => ({ from: bounds[2 * index] ?? 0, to: bounds[2 * index + 1] ?? 0, name }));
    const effects = [setSteps.of(steps), setFailure.of(message ? { from, to, message } : null)];
    const [view, { doc }] = [this.#view, this.#view.state];
    this.#cancelMarks();
    if (doc.toString() !== text) view.dispatch({ ...changeTo(doc.toString(), text), effects });
    else this.#cancelMarks = afterPaint(() => view.state.doc === doc && view.dispatch({ effects }));
  }

  /** `bounds` has a start and an end for each message, in the order of their starts. */
  setAdvice(bounds: Uint32Array, messages: string[]): void {
    const pieces = messages.map((message, at) => ({ from: bounds[2 * at] ?? 0, to: bounds[2 * at + 1] ?? 0, message }));
    if (pieces.length > 0 || hasAdvice(this.#view.state)) this.#view.dispatch({ effects: setAdvice.of(pieces) });
  }

  select(from: number, to: number): void {
    if (to > this.#view.state.doc.length) return;
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.#view.focus();
  }

  /** Scrolls the editor, but never the page around it, and never under someone who is typing. */
  reveal(from: number, to: number): void {
    if (this.#view.hasFocus) return;
    this.#view.requestMeasure({
      read: (view) => {
        const [first, last] = [from, to].map((offset) => view.lineBlockAt(Math.min(offset, view.state.doc.length)));
        const { scrollTop, clientHeight } = view.scrollDOM;
        return Math.min(first?.top ?? 0, Math.max(scrollTop, (last?.bottom ?? 0) + 48 - clientHeight));
      },
      write: (top, view) => view.scrollDOM.scrollTo({ top }),
    });
  }

  destroy(): void {
    this.#cancelMarks();
    this.#view.destroy();
  }
}

/** Gives a function that calls it off. */
function afterPaint(action: () => unknown): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const frame = requestAnimationFrame(() => (timer = setTimeout(action)));
  return () => {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  };
}

/** Changes only what differs, so that the cursor stays and the change can be undone. */
function changeTo(old: string, text: string): TransactionSpec {
  const shortest = Math.min(old.length, text.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && old[head] === text[head]) head++;
  while (tail < shortest - head && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return {
    changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
    annotations: [isolateHistory.of('full'), Transaction.remote.of(true), Transaction.addToHistory.of(old !== '')],
  };
}

function reportEdit(update: ViewUpdate, listener: EditorListener): void {
  if (!update.docChanged || update.transactions.some((transaction) => transaction.annotation(Transaction.remote)))
    return;
  let head = Infinity;
  let end = 0;
  update.changes.iterChangedRanges((from, to) => {
    head = Math.min(head, from);
    end = to;
  });
  listener.edited(update.state.doc.toString(), head, update.startState.doc.length - end);
}
