/** One line of `doctor`. What cannot be checked is a warning. */
export type Diagnosis =
  | { level: 'pass'; subject: string; detail: string }
  | { level: 'warning' | 'failure'; subject: string; detail: string; fix: string };
