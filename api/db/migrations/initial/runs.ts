export const runs = `
create table run (
  id bigint generated always as identity (maxvalue 2147483647) primary key,
  funnel_id bigint not null references funnel on delete cascade,
  status text not null,
  trigger text not null,
  search_again boolean not null,
  fresh boolean not null,
  budget json,
  stop_code text,
  stop_reason text,
  created_at timestamptz not null default now(),
  finished_at timestamptz
);
create index on run (funnel_id, id);
create index on run (funnel_id) where finished_at is null;

create table run_step (
  id bigint generated always as identity primary key,
  run_id bigint not null references run on delete cascade,
  processor_id bigint not null references processor on delete cascade,
  takes text not null,
  max_packets int,
  backlog int not null,
  bounds jsonb not null,
  cursors jsonb not null default '{}',
  taken int not null default 0,
  processed int not null default 0,
  filtered int not null default 0,
  error int not null default 0,
  created int not null default 0,
  paced_until timestamptz,
  started_at timestamptz,
  finished_at timestamptz
) with (fillfactor = 50);
create index on run_step (run_id);
create index on run_step (processor_id);
create index on run_step (id) where finished_at is null;

-- The primary key is what keeps a processor in at most one unfinished run.
create table run_hold (
  processor_id bigint primary key references processor on delete cascade,
  run_id bigint not null references run on delete cascade
);

-- The packets made since then belong in the next \`datapackets run --only-new\`; see api/cli/only-new.ts.
create table owed_export (
  processor_id bigint primary key references processor on delete cascade,
  since timestamptz not null
);

create table worker (
  id text primary key,
  seen_at timestamptz not null default now()
);

-- Inputs that a step has taken and not finished. One without a worker is free for any to pick up.
create table claim (
  id bigint generated always as identity primary key,
  step_id bigint not null references run_step on delete cascade,
  worker_id text references worker on delete set null,
  input_ids bigint[] not null
);
create index on claim (step_id);

-- The first table packet for each key of a lookup, kept while \`built_for\` holds; see api/processors/lookup.ts.
create table lookup_key (
  processor_id bigint not null,
  key_hash uuid not null,
  packet_id bigint not null,
  primary key (processor_id, key_hash)
);

create table lookup_index (
  processor_id bigint primary key,
  built_for text not null
);`;
