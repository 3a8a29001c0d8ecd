export const outbound = `
create table connection (
  id bigint generated always as identity primary key,
  name text not null unique,
  base_url text not null,
  sealed_secret bytea,
  secret_placement text not null default 'AUTO',
  secret_name text,
  requests_per_second float8,
  price_per_call float8,
  price_per_million_tokens_in float8,
  price_per_million_tokens_out float8
);

-- One row per call. No foreign keys: it outlives packets and processors, and is pruned once its run is gone.
create table ledger (
  id bigint generated always as identity,
  packet_id bigint not null,
  processor_id bigint not null,
  run_id bigint not null,
  created_at timestamptz not null default now(),
  request_key uuid,
  attempts int not null,
  status int,
  tokens_in int not null default 0,
  tokens_out int not null default 0,
  cached boolean not null,
  failed boolean not null default false,
  cost numeric not null default 0,
  primary key (run_id, id)
);
create index on ledger (packet_id);

-- The ledger's totals for each step of a run. "calls" leaves out the cached ones.
create table spending (
  run_id bigint not null,
  processor_id bigint not null,
  calls int not null,
  cached_calls int not null,
  tokens_in bigint not null,
  tokens_out bigint not null,
  cost numeric not null,
  primary key (run_id, processor_id)
) with (fillfactor = 50);

create table cached_answer (
  key uuid primary key,
  stored_at timestamptz not null default now(),
  expires_at timestamptz not null,
  answer text not null
);
create index on cached_answer (expires_at);

-- A request that one worker is making, and that the others wait for. A foreign key would lock the worker's row, and so
-- have every look-up wait for the disk.
create unlogged table call_flight (
  key uuid primary key,
  worker_id text not null,
  started_at timestamptz not null default now()
);

-- A function, as the last statement needs a later snapshot: a flight may land while the insert runs.
-- Its plans are kept, so they must suit tables that were empty when they were made.
create function look_up_answers(keys uuid[], oldest timestamptz[], asker text)
returns table (answer text, stored_at timestamptz, owned boolean) language plpgsql
set plan_cache_mode = force_generic_plan set enable_seqscan = off as $$ begin
  delete from call_flight f
  where f.key = any(keys) and f.worker_id <> asker and not exists (select from worker where id = f.worker_id);

  insert into call_flight (key, worker_id)
  select w.key, asker from unnest(keys, oldest) w(key, oldest)
  where (select a.stored_at >= w.oldest and a.expires_at > now() from cached_answer a where a.key = w.key) is not true
  order by w.key on conflict do nothing;

  return query select a.answer, a.stored_at, (select f.worker_id = asker from call_flight f where f.key = w.key) is true
  from unnest(keys, oldest) with ordinality w(key, oldest, position)
  left join lateral (
    select * from cached_answer a where a.key = w.key and a.stored_at >= w.oldest and a.expires_at > now() limit 1
  ) a on true
  order by w.position;
end $$;

-- When a rate-limited service may next be called, by any worker.
create unlogged table rate_turn (
  service text primary key,
  next_at timestamptz not null
);

-- What must be known about an input that was begun and not finished.
create table call_progress (
  processor_id bigint not null references processor on delete cascade,
  packet_id bigint not null,
  write_sent boolean not null,
  search_began_at timestamptz,
  fresh boolean not null,
  primary key (processor_id, packet_id)
);

-- How a step's concurrency is shared between workers.
create table call_share (
  step_id bigint not null references run_step on delete cascade,
  worker_id text not null references worker on delete cascade,
  wanted int not null,
  held int not null,
  primary key (step_id, worker_id)
);`;
