import { Component, type ReactNode } from "react";
import { messageOf } from "../../../src/base/report/problem.js";
import { ProblemView } from "../kit/explanations.js";
import { currentText } from "../text/index.js";

/** Stops an error in one view from blanking the whole page. */
export class Boundary extends Component<{ children: ReactNode }, { fault?: string }> {
  override state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: messageOf(error) };
  }

  override render(): ReactNode {
    const { fault } = this.state;
    if (fault === undefined) return this.props.children;
    return (
      <div className="padded">
        <ProblemView problem={{ code: "internal", message: currentText().common.crashed, help: fault }} />
      </div>
    );
  }
}
