export const files = `
-- What an input processor already holds, so that a file is not imported twice.
create table imported_file (
  processor_id bigint not null references processor on delete cascade,
  content_hash text not null,
  sheet text not null,
  name text not null,
  created_at timestamptz not null default now(),
  primary key (processor_id, content_hash, sheet)
);

-- COPY cannot read a cursor itself. See api/files/export/read-cursor.ts.
create function fetch_exported(count int) returns setof text language plpgsql as $$
  begin return query execute format('fetch %s from exported', count); end
$$;`;
