export interface Alert {
  /** An `alert` is mail about an escalation. A `notice` is a chat message about any need for a person. */
  kind: 'alert' | 'notice';
  subject: string;
  body: string;
}

/** Tells people outside the tracker that a ticket needs them. */
export interface Alerts {
  send(alert: Alert): Promise<'sent' | 'unconfigured'>;
}
