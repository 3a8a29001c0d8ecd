export const access = `
create table access_token (
  id bigint generated always as identity primary key,
  name text not null,
  role text not null check (role in ('VIEWER', 'EDITOR', 'ADMIN')),
  secret_hash bytea not null unique,
  seed text,
  created_at timestamptz not null default now()
);

-- Gets its one row when a server first starts on this database.
create table first_start (single boolean primary key default true check (single));
`;
