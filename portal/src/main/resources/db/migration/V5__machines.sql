-- A part with a time in "joined" is a machine: a site that joins an elastic job while it runs.
alter table parts
  add column joined timestamptz,
  -- What was asked of its site.
  add column request_json text,
  -- How the job's owner has told it to go.
  add column dismissal text,
  -- When the job's fixed parts were over.
  add column outlived timestamptz,
  add column failed boolean not null default false;

-- An elastic job that has neither a module nor an invitation.
alter table jobs add column machines_only boolean not null default false;
