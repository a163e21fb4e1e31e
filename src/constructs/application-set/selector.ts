/** How a label is compared with the values of an expression. */
export enum SelectorOperator {
  /** The label has one of the values. */
  IN = 'In',
  /** The label is missing, or has none of the values. */
  NOT_IN = 'NotIn',
  /** The label is there. Not for the steps of a rolling sync. */
  EXISTS = 'Exists',
  /** The label is missing. Not for the steps of a rolling sync. */
  DOES_NOT_EXIST = 'DoesNotExist',
}

/** A condition on one label. */
export interface MatchExpression {
  /** The label's key. */
  readonly key: string;

  /** How the label is compared. */
  readonly operator: SelectorOperator;

  /**
   * The values for `IN` and `NOT_IN`, which need at least one.
   * @default - none
   */
  readonly values?: string[];
}

/** A Kubernetes label selector. All of its conditions must hold. */
export interface LabelSelector {
  /**
   * Labels and the values that they must have.
   * @default - none
   */
  readonly matchLabels?: Record<string, string>;

  /**
   * Conditions on labels.
   * @default - none
   */
  readonly matchExpressions?: MatchExpression[];
}
