import { code, paragraphs, section } from '../../basics/markdown.ts';
import type { RunContext } from '../../branches/context.ts';
import type { LocalServices, Tools } from '../../gates/tools.ts';
import type { Log } from '../../ports/log.ts';
import type { Receipts } from '../../ports/receipts.ts';
import type { StepInput, WaitState } from '../../ports/steps.ts';
import type { Store } from '../../ports/store.ts';
import type { Tracker } from '../../ports/tracker.ts';
import { planProse } from '../../reports/plan.ts';
import type { Flow } from '../../run/flow.ts';
import type { Delivery } from '../../run/parts/position.ts';
import type { NamedTest, Plan } from '../../run/plan.ts';
import { assumptionsOf } from '../../run/planning/assumptions.ts';
import { amendments, correctionsOf } from '../../run/planning/corrections.ts';
import type { StepPart } from '../../run/step-changes.ts';
import type { AnyResult, StepResult } from '../../run/step-result.ts';
import type { Document, Ticket } from '../../run/ticket.ts';
import type { Checkouts } from './checkouts.ts';

/** Everything that `app` chooses an implementation for. Steps get only a `Context` made from it. */
export interface Services extends LocalServices, Pick<Context, 'forge' | 'repositories' | 'keepPatch'> {
  tracker: Tracker;
  store: Store;
  receipts: Receipts;
}

/** What a step works with. It never writes to its own ticket: it returns deliveries. */
export interface Context extends RunContext, StepInput {
  flow: FlowDefinition;
  toolsFor: (context: Context) => Tools;
  /** For a split ticket, to file and instruct its parts. */
  parts: Pick<Tracker, 'ensureParts' | 'ensureComment' | 'ensureStatus'>;
  /** Other code for its agents to read, which is removed when the step ends. */
  checkouts: Checkouts;
  /** Keeps a file for the operator, and gives its path within the state folder. */
  keepPatch: (patch: Document) => Promise<string>;
  log: Log;
}

/** `Parts` names the parts of the run that it may change. */
export interface Step<Parts extends StepPart = never> {
  run: (context: Context) => Promise<StepResult<Parts>>;
  watch?: (context: RunContext & Pick<LocalServices, 'bases'>) => Promise<WaitState>;
  /** It only decides whether there is work, and has no effect but through its context. A dry run runs only these. */
  onlyDecides?: true;
}

/** The only kind of step that can record a pass. */
export interface GateStep extends Omit<Step, 'run'> {
  run: (context: Context) => Promise<AnyResult>;
}

/** Each step loads on first use, which keeps an idle daemon small. */
export type StepTable = Record<string, () => Promise<Step<StepPart>>>;

export type PlanInForce = { plan: Plan; text: string };

export interface WiderPlan {
  plan: Plan;
  wanted: string[];
  /** Those of the wanted files that are protected. */
  locked: string[];
  changesTests: NamedTest[];
  reason: string;
}

/** Where a flow's plan comes from, and how it grows. */
export interface PlanRules {
  /** The plan that may be built. */
  inForce: (context: Context) => Promise<Plan>;
  /** What follows when the writer needs more files, or changes tests. */
  widen: (
    context: Context,
    request: WiderPlan,
  ) => Promise<StepResult<'planning' | 'decisions' | 'flowState'>>;
}

export interface FlowDefinition extends Flow {
  planRules: () => Promise<PlanRules>;
  /** What only this flow knows of how the work came about, for the pull request. */
  ownAccount?: (context: Context) => Promise<string>;
  /** What an incident has taught, for the knowledge base. */
  retrospective?: (context: Context) => Promise<string | null>;
}

/** The flow's plan, with what people have said since, and its text for a reader. */
export async function planInForce(context: Context): Promise<PlanInForce> {
  const written = await (await context.flow.planRules()).inForce(context);
  const plan = { ...written, assumptions: assumptionsOf(context.run, written.assumptions) };
  // These may have come from the record on the ticket, which those who are not approvers can edit.
  const widened = context.config.tracker.approvers === undefined ? context.run.release.widened : [];
  const added = widened.map(({ path }) => path).filter((path) => !plan.files.includes(path));
  return {
    plan: { ...plan, files: [...plan.files, ...added] },
    text: paragraphs(
      amendments(correctionsOf(context.run)),
      planProse(plan),
      section('## Files added for requests on the pull request', added.map(code)),
    ),
  };
}

/** For the lane and slot that the context has now. */
export function toolsIn(context: Context): Tools {
  return context.toolsFor(context);
}

/** For a step that may run many times while it waits. */
export function sayOnce(ticket: Ticket, marker: string, body: string): Delivery[] {
  return ticket.comments.some((comment) => comment.marker === marker)
    ? []
    : [{ kind: 'comment', marker, body }];
}
