// A dot in the gutter for each step, a band behind the current one, and the underlines of an error and of advice.
import { type EditorState, type Extension, RangeSet, StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter } from '@codemirror/view';

interface Step {
  from: number;
  to: number;
  /** CSS classes. */
  name: string;
}

export const setSteps = StateEffect.define<Step[]>();
export const setFailure = StateEffect.define<{ from: number; to: number; message: string } | null>();
export const setAdvice = StateEffect.define<{ from: number; to: number; message: string }[]>();

class Dot extends GutterMarker {
  constructor(readonly name: string) {
    super();
  }

  override eq(other: Dot): boolean {
    return other.name === this.name;
  }

  override toDOM(): Node {
    return Object.assign(document.createElement('span'), { className: `step-dot ${this.name}`, title: 'Run to here' });
  }
}

/** The gutter draws all the dots of a line that is in view, however long it is. */
const MOST_DOTS_ON_A_LINE = 20;

const dots = field(setSteps, (steps, text) => {
  const all = steps.map(({ from, name }) => new Dot(name).range(lineAt(text, from).from));
  return RangeSet.of(all.filter((dot, index) => all[index - MOST_DOTS_ON_A_LINE]?.from !== dot.from));
});

const band = field(setSteps, (steps, text): DecorationSet => {
  const current = steps.find(({ name }) => name.includes('current'));
  if (!current) return Decoration.none;
  const [first, last] = [lineAt(text, current.from).number, lineAt(text, current.to).number];
  const line = Decoration.line({ class: `step-band ${current.name}` });
  return Decoration.set(
    Array.from({ length: last - first + 1 }, (_, index) => line.range(text.line(first + index).from)),
  );
});

const underline = field(setFailure, (failure, text): DecorationSet => {
  if (!failure || text.length === 0) return Decoration.none;
  // An error at the very end has no text of its own, so it marks the last character.
  const to = Math.min(Math.max(failure.to, 1), text.length);
  const mark = Decoration.mark({ class: 'sql-error', attributes: { title: failure.message } });
  return Decoration.set(mark.range(Math.min(failure.from, to - 1), to));
});

const advice = field(setAdvice, (pieces, text): DecorationSet => {
  const mark = (title: string): Decoration => Decoration.mark({ class: 'sql-advice', attributes: { title } });
  const inside = pieces.filter(({ from, to }) => from < to && to <= text.length);
  return Decoration.set(inside.map(({ from, to, message }) => mark(message).range(from, to)));
});

export function hasAdvice(state: EditorState): boolean {
  return state.field(advice).size > 0;
}

export function stepMarks(runTo: (offset: number) => boolean): Extension {
  return [
    dots,
    [band, underline, advice].map((decorations) => [decorations, EditorView.decorations.from(decorations)]),
    gutter({
      class: 'step-gutter',
      markers: (view) => view.state.field(dots),
      domEventHandlers: { click: (_, line) => runTo(line.to) },
    }),
  ];
}

/** Ranges that an effect replaces, and that follow edits in between. */
function field<Value, Range extends Decoration | GutterMarker>(
  type: ReturnType<typeof StateEffect.define<Value>>,
  build: (value: Value, text: Text) => RangeSet<Range>,
): StateField<RangeSet<Range>> {
  return StateField.define({
    create: (): RangeSet<Range> => RangeSet.empty,
    update(ranges, transaction) {
      const effect = transaction.effects.find((candidate) => candidate.is(type));
      return effect ? build(effect.value, transaction.newDoc) : ranges.map(transaction.changes);
    },
  });
}

function lineAt(text: Text, offset: number): ReturnType<Text['lineAt']> {
  return text.lineAt(Math.min(offset, text.length));
}
