with files as (
    select
        input,
        unnest(files, max_depth := 2)
    from {{ ref('loaded_inputs') }}
),

counts as (
    select
        source_file,
        sum(row_count) filter (where disposition = 'loaded') as loaded_count,
        sum(row_count) filter (where disposition = 'duplicate') as duplicate_count,
        sum(row_count) filter (where disposition = 'skipped') as skipped_count,
        sum(row_count) filter (where disposition = 'rejected') as rejected_count,
        input
    from {{ ref('fct_input_rows') }}
    group by input, source_file
)

select
    files.input,
    files.source_file,
    files.row_count,
    coalesce(counts.loaded_count, 0)::bigint as loaded_count,
    coalesce(counts.duplicate_count, 0)::bigint as duplicate_count,
    coalesce(counts.skipped_count, 0)::bigint as skipped_count,
    coalesce(counts.rejected_count, 0)::bigint as rejected_count,
    files.spend,
    files.stated_spend,
    nullif(array_to_string(files.notes, chr(10)), '') as notes
from files
left join counts using (input, source_file)
order by files.input, files.source_file
