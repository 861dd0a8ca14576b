import type { ReactNode } from "react";
import type { Finding } from "../../../../src/base/report/finding.js";
import { visible } from "../../../../src/base/text/escape.js";
import { FindingView } from "../../kit/explanations.js";
import { JsonView } from "../../kit/JsonView.js";
import { useText } from "../../text/index.js";

/** A finding, with a comparison's witness and its change of wording drawn as what they are. */
export function FindingDetails({ finding }: { finding: Finding }): ReactNode {
  const text = useText().checks;
  const { witness, evidence = [], pointer } = finding;
  const wording = evidence.find(({ label }) => label === "wording")?.text;
  const others = evidence.filter(({ label }) => label !== "witness" && label !== "wording");
  return (
    <>
      <FindingView finding={{ ...finding, witness: undefined, evidence: others }} />
      {witness !== undefined && (
        <figure className="evidence">
          <figcaption>{pointer?.startsWith("/outputSchema") ? text.outputWitness : text.inputWitness}</figcaption>
          <JsonView value={witness} isBoxed />
        </figure>
      )}
      {wording !== undefined && <p className="well prose">{marked(visible(wording))}</p>}
    </>
  );
}

function marked(wordDiff: string): ReactNode[] {
  return wordDiff.split(/(\[-.*?-\]|\{\+.*?\+\})/).map((part, index) => {
    if (index % 2 === 0) return part;
    const Mark = part.startsWith("[") ? "del" : "ins";
    return <Mark key={index}>{part.slice(2, -2)}</Mark>;
  });
}
