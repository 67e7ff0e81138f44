alter table jobs
  add column elastic boolean not null default false,
  -- An elastic job's program as WebAssembly, once it is built.
  add column module_sha256 text;
create index jobs_module on jobs (module_sha256) where module_sha256 is not null;

create or replace view blob_uses as
  select sha256 from uploads
  union all select sha256 from job_files
  union all select module_sha256 from jobs where module_sha256 is not null;

-- A revoked one is removed. The token is kept as it is, since the job's page shows it again.
create table invitations (
  job_id bigint primary key references jobs on delete cascade,
  token text not null unique,
  listed boolean not null
);
