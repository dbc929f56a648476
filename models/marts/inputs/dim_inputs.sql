with files as (
    select
        input,
        count(*) as file_count,
        sum(loaded_count) as loaded_count
    from {{ ref('fct_input_files') }}
    group by input
)

select
    inputs.input,
    inputs.is_given,
    coalesce(files.file_count, 0) as file_count,
    coalesce(files.loaded_count, 0)::bigint as loaded_count
from {{ ref('loaded_inputs') }} as inputs
left join files using (input)
where inputs.input is not null
order by inputs.input
