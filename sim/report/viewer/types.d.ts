// The parts of the JSON in docs/traces.md that the viewer draws, and the viewer's own view of a run.

type PhaseName = 'main' | 'timers' | 'pending' | 'idle' | 'prepare' | 'poll' | 'check' | 'close' | 'exit';
type TaskKind =
  'main' | 'timer' | 'immediate' | 'job' | 'net' | 'tick' | 'microtask' | 'handler' | 'before_exit' | 'exit';
type Verdict =
  | 'one_outcome'
  | 'several_outcomes'
  | 'inconclusive'
  | 'too_many_outcomes'
  | 'expectation_broken'
  | 'can_fail'
  | 'always_fails';

interface Profile {
  node: number;
  node_minor?: number;
  label?: string;
  libuv: string;
}
interface Heading {
  input: string;
  name?: string;
  runtime?: string;
  profile?: Profile;
  note?: string;
}
interface Place {
  api: string;
  label?: string;
  file?: string;
  line?: number;
  column?: number;
  where: string;
}
interface Failure {
  message: string;
  stack: string;
}
interface Cut {
  limit: string;
  starved: boolean;
  why: string;
  keep_alive: string[];
  replay?: string;
}

type Action = { at_ms: number; place?: number } & (
  | { do: 'queue' | 'cancel'; id: number; kind: TaskKind; due_ms?: number }
  | { do: 'call' }
  | { do: 'print' | 'stderr'; text: string }
  | { do: 'busy'; until_ms: number; what: string }
  | ({ do: 'throw'; handled: boolean } & Failure)
);

interface Callback {
  id: number;
  key?: string | number;
  kind: TaskKind;
  detail?: string;
  at_ms: number;
  end_ms: number;
  place?: number;
  cause?: { by: number; at_ms: number };
  due_ms?: number;
  resumed?: boolean;
  actions: Action[];
  stdout: string;
}

interface Trip {
  id: number;
  name: string;
  thread: number;
  submitted_ms: number;
  started_ms: number;
  finished_ms: number;
}
interface Delay {
  on: 'main' | 'pool' | 'network';
  from_ms: number;
  until_ms: number;
}

interface Phase {
  iteration: number;
  phase: PhaseName;
  at_ms: number;
  blocked_ms?: number;
  reason?: string;
  why?: string;
  callbacks: Callback[];
  ready?: { id: number; kind: TaskKind; at_ms: number; place?: number }[];
  trips?: Trip[];
  delays?: Delay[];
}

interface Trace {
  pool_size: number;
  phases: Phase[];
  places: Place[];
  exit_code: number | null;
  duration_ms: number;
  error?: Failure;
  cut?: Cut;
}

interface Outcome {
  stdout: string;
  exit_code: number;
  count: number;
  share: number | null;
  replay: string;
  needs_stall_ms: number | null;
  nominal: boolean;
  same_order_as?: number;
  errors: Failure[];
  explanation?: { race: string; causes: string[] };
  trace?: Trace;
}

interface Exploration {
  profile: Profile;
  verdict: Verdict;
  summary: string;
  complete: boolean;
  searched: boolean;
  sampled: string[];
  seeds: number;
  states: number;
  stall_ms: number;
  limits: string[];
  cut?: Cut;
  expectations: { claim: string; status: 'holds' | 'broken' | 'undecided'; reason?: string; outcome?: number }[];
  outcomes: Outcome[];
}

interface Comparison {
  verdict: Verdict;
  summary: string;
  same: boolean;
  versions: Exploration[];
  outcomes: { stdout: string; exit_code: number; versions: Record<string, number | null> }[];
}

type Loaded = Heading &
  (
    | ({ kind: 'trace'; profile: Profile } & Trace)
    | ({ kind: 'exploration' } & Exploration)
    | ({ kind: 'comparison' } & Comparison)
  );

/** What html.cpp puts beside the report. */
interface Extras {
  scenario?: string;
  /** A program's entry, as `files` and the trace name it. */
  entry?: string;
  files?: Record<string, string>;
  /** How the run went on, if the page holds only its start. */
  rest?: { exit_code?: number; limit?: string };
}

/** A stop of the stepper. The panels show the state just after it. */
interface Step {
  kind: 'phase' | 'wake' | 'callback' | 'action' | 'end';
  at: number;
  phase: Phase;
  callback: Callback | undefined;
  action: Action | undefined;
}

/** Something that waits to run. `queued`, `ready` and `left` are step numbers, or Infinity if that never happens. */
interface Task {
  kind: TaskKind;
  place: number | undefined;
  due: number | undefined;
  queued: number;
  ready: number;
  left: number;
  queue: QueueName | undefined;
  callback: Callback | undefined;
}

type QueueName = 'tick' | 'microtask' | 'timer' | 'pending' | 'poll' | 'immediate' | 'close';

/** One outcome of one version. `id` names it in links. */
interface Choice {
  id: string;
  title: string;
  version: Exploration;
  outcome: Outcome;
}

/** A part of the stepper. */
interface Panel {
  element: Element;
  show(step: number): void;
}

/** What fills the page below its header. */
interface View {
  element: HTMLElement;
  /** Called once it is in the document. */
  open?(): void;
  close?(): void;
}
