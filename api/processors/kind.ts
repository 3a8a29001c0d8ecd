import type { Sql } from 'sql-template-tag';
import type { z } from 'zod';
import type { Json, JsonObject } from '../core/json';
import type { Tx } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import type { PacketReader } from '../language/packet-reader';
import type { Scope } from '../language/scope';
import type { Caller, ServiceProfile } from '../outbound/caller';

export interface Wording {
  title: string;
  description: string;
}

interface Declaration<Config> {
  name: string;
  en: Wording;
  ru: Wording;
  /** Gives validation, the settings form and the reference page. Build it from the helpers in settings.ts. */
  settings: z.ZodType<Config>;
  /** True if it makes one packet per hit, and so repeats its queries on `searchAgain`. */
  searches?(config: Config): boolean;
}

export interface InputKind extends Declaration<object> {
  type: 'input';
}

/** The packets that a `table` setting names, as far as this run may see them. */
export interface Table {
  processor: ProcessorEntity;
  scope: Scope;
  /** The first id that came too late. */
  bound: number;
  /** In it and upstream of it. */
  deletedCount: number;
}

export interface LocalContext<Config> {
  tx: Tx;
  config: Config;
  processor: ProcessorEntity;
  /** Reads the input packet `p`. */
  reader: PacketReader;
  /** For what SQL cannot do: the value of an expression on `p`, for each input of the batch by its id. */
  readInputs<Value>(expression: Sql): Promise<{ id: number; value: Value }[]>;
  tableNamed(name: string): Table;
}

/** How a local kind turns the input packet `p` into outputs, as parts of the statement that does a whole batch. */
export interface LocalPlan {
  /** The output's payload. Where it is null there is no output. */
  payload: Sql;
  /** A subquery on `p`. `payload` is worked out for each of its rows, as `match`, or once on nulls if it has none. */
  matches?: Sql;
  /** Only the first input with each key passes, across runs. A null key always passes. */
  uniqueKey?: Sql;
  /** Inputs that are errors, by id. */
  errors?: Map<number, Note>;
  /** Shown with these inputs' processed outcomes. */
  remarks?: Map<number, Note>;
  /** An output holds the fields of a hit, and not those of its input. */
  replacesPayload?: boolean;
  /** The fields that outputs can have besides the input's, in order. */
  addedColumns?: readonly string[];
}

export interface Note {
  /** Holds no packet value: a run's errors are grouped by it. */
  cause: string;
  message?: string;
}

/** Does a batch of inputs in one statement. */
export interface LocalKind<Config = unknown> extends Declaration<Config> {
  type: 'local';
  /** It starts after its sources have finished, and takes its inputs in lineage order. */
  ordered?: boolean;
  /** For a kind whose batches cost the same whatever their size. Default: as many as take a moment. */
  batchSize?(config: Config): number;
  plan(context: LocalContext<Config>): LocalPlan | Promise<LocalPlan>;
}

export interface CallInput {
  id: number;
  payload: JsonObject;
  /** The value of a reference (without braces) that occurs in one of the settings' templates. */
  read: (reference: string) => Json | undefined;
}

export interface CallResult {
  /** Whole payloads: one for an enricher, one per hit for a search. */
  outputs: JsonObject[];
  /** Shown with the processed outcome, such as that the service cut its results. */
  note?: string;
}

/** Every call kind's settings have these. */
export interface CallConfig {
  connection?: string;
  concurrency: number;
  /** Unset: 30 days, or one day for a search. 0 turns the cache off. */
  cacheDays?: number;
  timeoutSeconds?: number;
}

/** Calls an outside service, through the client that it is handed. */
export interface CallKind<Config extends CallConfig = CallConfig> extends Declaration<Config> {
  type: 'call';
  service?: ServiceProfile;
  /** Throws PacketFailure to make the input an error, or RunPause where the fault would hit every input. */
  run(input: CallInput, config: Config, caller: Caller): Promise<CallResult>;
}

export type Kind = InputKind | LocalKind | CallKind;
