import type { Sql } from 'sql-template-tag';
import type { z } from 'zod';
import type { Json, JsonObject } from '../core/json';
import type { Tx } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import type { PacketReader } from '../language/packet-reader';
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

export interface LocalContext<Config> {
  config: Config;
  processor: ProcessorEntity;
  /** Reads the input packet `p`. */
  reader: PacketReader;
  /** The processor that the `table` setting names, and the first of its ids that this run must not see. */
  table?: { processor: ProcessorEntity; bound: number };
}

/** How a local kind turns the input packet `p` into outputs, as parts of the statement that does a whole batch. */
export interface LocalPlan {
  /** The output's payload. Where it is null there is no output. */
  payload: Sql;
  /** Left joins that the other parts need. They may give several rows for an input. */
  joins?: Sql;
  /** The order of an input's outputs. */
  position?: Sql;
  /** Null for a good input; else `array[cause, message]`, which makes the input an error. */
  error?: Sql;
  /** Only the first input with each key passes, across runs. */
  uniqueKey?: Sql;
  /** The fields that outputs can have besides the input's, in order. */
  addedColumns?: readonly string[];
}

/** Runs inside PostgreSQL. */
export interface LocalKind<Config = unknown> extends Declaration<Config> {
  type: 'local';
  /** It starts after its sources have finished, and takes its inputs in lineage order. */
  ordered?: boolean;
  /** Called before the step's first batch. */
  prepare?(tx: Tx, context: LocalContext<Config>): Promise<void>;
  plan(context: LocalContext<Config>): LocalPlan;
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
