with files as (
    select
        input,
        unnest(files, max_depth := 2)
    from {{ ref('loaded_inputs') }}
),

outcomes as (
    select
        input,
        source_file,
        unnest(outcomes, max_depth := 2)
    from files
)

select
    input,
    source_file,
    disposition,
    reason,
    row_count,
    row_numbers
from outcomes
order by input, source_file, disposition, reason
