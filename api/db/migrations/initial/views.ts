export const views = `
-- The folded values of packets in large tables that people search. See api/packets/search-text.ts.
create table search_text (
  id bigint primary key,
  text text collate "C" not null
);

create table searched_table (
  processor_id bigint primary key,
  built_below bigint not null,
  searched_at timestamptz not null default now()
);

-- Large payloads are written and read over twice as fast as with the default compression.
do $$ begin
  alter table packet alter payload set compression lz4;
  alter table search_text alter text set compression lz4;
exception when feature_not_supported then null;
end $$;`;
