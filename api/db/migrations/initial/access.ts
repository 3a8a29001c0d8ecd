export const access = `
create table access_token (
  id bigint generated always as identity primary key,
  name text not null,
  role text not null check (role in ('VIEWER', 'EDITOR', 'ADMIN')),
  secret_hash bytea not null unique,
  seed text,
  created_at timestamptz not null default now()
);

-- One row, written by the first process to open the database.
create table installation (
  single boolean primary key default true check (single),
  key_fingerprint text not null,
  demo_offered boolean not null default false
);
`;
