import { type Extension, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";
import type { Outcome } from "../../reports/entries.js";

/** A test's line, with how it last came out. */
export interface TestMark {
  testId: string;
  line: number;
  outcome?: Outcome;
  title: string;
}

class Marker extends GutterMarker {
  constructor(readonly mark: TestMark) {
    super();
  }

  override toDOM(): Node {
    const { outcome = "", title } = this.mark;
    return Object.assign(document.createElement("div"), { className: `test-mark ${outcome}`, title });
  }
}

const replace = StateEffect.define<RangeSet<Marker>>();

// They move with the text between one check of it and the next.
const markers = StateField.define<RangeSet<Marker>>({
  create: () => RangeSet.empty,
  update: (set, { effects, changes }) => effects.find((effect) => effect.is(replace))?.value ?? set.map(changes),
});

export function showMarks(marks: TestMark[], doc: Text): StateEffect<unknown> {
  const ranges = marks
    .filter(({ line }) => line <= doc.lines)
    .map((mark) => new Marker(mark).range(doc.line(mark.line).from));
  return replace.of(RangeSet.of(ranges, true));
}

/** A mark beside each test, which runs it when clicked. */
export function testGutter(onRun: (testId: string) => void): Extension {
  return [
    markers,
    gutter({
      class: "test-gutter",
      markers: ({ state }) => state.field(markers),
      domEventHandlers: {
        click({ state }, { from }) {
          const { value, from: at } = state.field(markers).iter(from);
          if (value && at === from) onRun(value.mark.testId);
          return true;
        },
      },
    }),
  ];
}
