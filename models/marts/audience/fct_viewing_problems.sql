with stays as not materialized (
    select * from {{ ref('int_stays') }}
),

travellers as (
    select viewer_id
    from stays
    where is_counted and not is_check
    group by viewer_id
    having min(station) <> max(station)
),

-- Overlaps on one station are already trimmed, so any that remain are between two.
on_two_stations as (
    select
        station,
        source_file,
        source_row
    from stays
    semi join travellers using (viewer_id)
    where is_counted and not is_check
    qualify in_s < max(out_s) over (
        partition by viewer_id order by in_s, out_s, station
        rows between unbounded preceding and 1 preceding
    )
),

problems as (
    select
        if(is_check, 'viewing_seconds', 'viewing') as input,
        source_file,
        source_row,
        station,
        problem,
        if(is_counted, 'trimmed', 'left_out') as action
    from stays
    where problem is not null
    union all
    select
        'breaks' as input,
        source_file,
        source_row,
        station,
        problem,
        if(is_counted, 'trimmed', 'left_out') as action
    from {{ ref('stg_breaks') }}
    where problem is not null
    union all by name
    select
        *,
        'viewing' as input,
        'on_two_stations' as problem,
        'kept' as action
    from on_two_stations
)

select
    input,
    source_file,
    source_row::bigint as source_row,
    station,
    problem,
    action
from problems
order by all
