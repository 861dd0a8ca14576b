import { Check, EqualApproximately, type LucideIcon, ShieldQuestion, X } from "lucide-react";
import type { ReactNode } from "react";
import type { HostMatrix, MatrixRow } from "../../../../src/base/report/host-matrix.js";
import { CELLS, type Cell, cellOf, formatTokens } from "../../../../src/services/reporters/common/host-matrix.js";
import { JsonView } from "../../kit/JsonView.js";
import type { Tone } from "../../kit/marks.js";
import { useText } from "../../text/index.js";

const LOOKS: Record<Cell, [LucideIcon, Tone]> = {
  fine: [Check, "neutral"],
  changed: [EqualApproximately, "note"],
  unconfirmed: [ShieldQuestion, "warning"],
  refused: [X, "error"],
};

interface RowProps {
  row: MatrixRow;
  matrix: HostMatrix;
}

export function MatrixHeader({ matrix }: { matrix: HostMatrix }): ReactNode {
  const { lint } = useText().checks;
  return (
    <div className="row matrix-header muted">
      <span className="grow">{lint.tool}</span>
      <span className="matrix-tokens">{lint.tokens}</span>
      {matrix.hosts.map(({ id, title }) => (
        <span key={id} className="matrix-cell">
          {title}
        </span>
      ))}
    </div>
  );
}

export function MatrixCells({ row, matrix }: RowProps): ReactNode {
  const { lint } = useText().checks;
  const most = matrix.rows.reduce((known, { tool, tokens }) => Math.max(known, tool === undefined ? 0 : tokens), 1);
  const share = row.tool === undefined ? 0 : row.tokens / most;
  return (
    <>
      <span className="matrix-tokens figure" style={{ backgroundSize: `${100 * share}% 100%` }}>
        {formatTokens(row.tokens)}
      </span>
      {matrix.hosts.map(({ id, title }) => {
        const cell = cellOf(row.verdicts[id]);
        const label = `${title}: ${lint.cells[cell]}`;
        return (
          <span key={id} className="matrix-cell" role="img" aria-label={label} title={label}>
            <CellMark cell={cell} />
          </span>
        );
      })}
    </>
  );
}

export function MatrixLegend(): ReactNode {
  const { lint } = useText().checks;
  return (
    <p className="row wrap matrix-legend muted">
      {CELLS.map((cell) => (
        <span key={cell} className="row">
          <CellMark cell={cell} />
          {lint.cells[cell]}
        </span>
      ))}
    </p>
  );
}

/** What each host that changes the tool hands to its model. */
export function Received({ row, matrix }: RowProps): ReactNode {
  const text = useText().checks;
  return matrix.hosts.map(({ id, title }) => {
    const receives = row.verdicts[id]?.receives;
    return (
      receives && (
        <details key={id}>
          <summary>{text.receives(title)}</summary>
          <JsonView value={receives} isBoxed />
        </details>
      )
    );
  });
}

function CellMark({ cell }: { cell: Cell }): ReactNode {
  const [Icon, tone] = LOOKS[cell];
  return <Icon className="toned" data-tone={tone} data-cell={cell} />;
}
