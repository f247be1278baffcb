import { Component, type ReactNode } from "react";

interface Props {
  /** When it changes, the children get another try. */
  place: string;
  children: ReactNode;
}

interface State {
  place: string;
  fault: string | null;
}

/** Shows a notice in place of children that throw, so that the rest of the app stays. React has no hook for this. */
export class Boundary extends Component<Props, State> {
  state: State = { place: this.props.place, fault: null };

  static getDerivedStateFromError(error: unknown): Partial<State> {
    return { fault: String(error) };
  }

  static getDerivedStateFromProps({ place }: Props, state: State): State | null {
    return place === state.place ? null : { place, fault: null };
  }

  render() {
    if (this.state.fault === null) return this.props.children;
    return (
      <div className="notice bad" role="alert">
        <p>
          pkbench has a fault, and cannot show this page. <button onClick={() => location.reload()}>Reload</button>
        </p>
        <pre>{this.state.fault}</pre>
      </div>
    );
  }
}
