with settings as (
    select * from {{ ref('settings') }}
),

files as (
    select source_file from {{ ref('fct_input_files') }}
    where input is not null
)

-- The folder's path is left out, so that the marts do not depend on where the files were.
select
    version,
    timezone,
    interval_level,
    is_simulated,
    json_merge_patch(as_json, '{"data_dir": null}')::varchar as settings,
    (select coalesce(list(files.source_file order by files.source_file), []) from files)
        as input_files
from settings
