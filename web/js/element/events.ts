/** Where a run has arrived. */
export interface Status {
  /** How many steps have run. */
  step: number;
  /** How many the script has. */
  steps: number;
  /** Why the last step failed, if it did. */
  failure: { code: number; message: string; expected: boolean } | null;
}

/** All of them bubble. */
export interface MergeScopeEvents {
  /** The first run has arrived. */
  'mergescope-ready': CustomEvent<Status>;
  /** Any run has arrived: the first, or one after a step, a click or an edit. */
  'mergescope-step': CustomEvent<Status>;
  /** The script has changed, by typing, a click or a method. */
  'mergescope-change': CustomEvent<{ script: string }>;
  /** The element could not start, or could not load its script. A failing statement is in {@link Status} instead. */
  'mergescope-error': CustomEvent<{ message: string }>;
}

declare global {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- this is how events are added to the DOM's types
  interface GlobalEventHandlersEventMap extends MergeScopeEvents {}
}
