export const funnels = `
create table funnel (
  id bigint generated always as identity primary key,
  name text not null unique,
  version int not null default 1,
  schedule json,
  auto_run json,
  next_tick_at timestamptz,
  created_at timestamptz not null default now()
);

-- A row says that new input waits for an automatic run. Writers only insert, so they never wait for each other.
create table auto_run_request (
  id bigint generated always as identity primary key,
  funnel_id bigint not null references funnel on delete cascade
);

create table processor (
  -- The maximum keeps packet ids below 2^53.
  id bigint generated always as identity (maxvalue 2097151) primary key,
  funnel_id bigint not null references funnel on delete cascade,
  position int not null,
  name text not null,
  kind text not null,
  config json not null,
  source_ids bigint[] not null,
  filter text,
  "when" text,
  max_packets int,
  packets_per_second float8,
  settings_version int not null default 1,
  stale_below bigint not null default 0,
  columns text[] not null default '{}',
  next_number bigint not null default 0,
  last_event bigint not null default 0,
  created int not null default 0,
  processed int not null default 0,
  error int not null default 0,
  filtered int not null default 0
);
create index on processor (funnel_id);

-- No foreign keys: they make inserts 40% slower. A deleted packet keeps its row, without a payload.
create table packet (
  id bigint primary key,
  parent_id bigint,
  created_at timestamptz not null default now(),
  run_id int,
  settings_version int not null default 1,
  path bigint[] not null default '{}',
  payload jsonb,
  -- Set on a tombstone whose work was cleared or redone, as opposed to one that the user picked out.
  undone boolean
);
create index packet_children on packet (parent_id) where parent_id is not null;

create table chunk (
  id bigint primary key,
  created int not null,
  processed int not null,
  error int not null,
  filtered int not null,
  settled jsonb not null,
  statuses text not null,
  outcomes jsonb not null
) with (fillfactor = 50);

create table outcome_note (
  packet_id bigint not null,
  consumer_id bigint not null,
  run_id int not null,
  cause text not null,
  message text,
  refers_to bigint,
  is_error boolean not null,
  primary key (packet_id, consumer_id)
);
create index on outcome_note (consumer_id, run_id);

create table packet_event (
  processor_id bigint not null references processor on delete cascade,
  number bigint not null,
  ranges bigint[] not null,
  reset boolean not null,
  created_at timestamptz not null default now(),
  primary key (processor_id, number)
);

create table dedupe_key (
  processor_id bigint not null,
  key_hash uuid not null,
  input_id bigint not null,
  primary key (processor_id, key_hash)
);

create table idempotency_key (
  processor_id bigint not null references processor on delete cascade,
  key text not null,
  payloads_hash text not null,
  first_id bigint not null,
  primary key (processor_id, key)
);`;
