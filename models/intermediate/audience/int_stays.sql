with stays as (
    select
        false as is_check,
        *
    from {{ ref('stg_viewing') }}
    union all
    select
        true as is_check,
        *
    from {{ ref('stg_viewing_seconds') }}
),

checked as (
    select
        *,
        case
            when out_s < in_s then 'backward'
            when not weight between 0 and 1e9 then 'bad_weight'
        end as fault
    from stays
),

compared as (
    select
        *,
        max(out_s) over (
            viewer rows between unbounded preceding and 1 preceding
        ) as covered_until_s,
        lag(in_s) over viewer as previous_in_s,
        lead(in_s) over viewer as next_in_s
    from checked
    where fault is null
    window viewer as (
        partition by is_check, viewer_id, station
        order by in_s, out_s, weight, source_file, source_row
    )
),

judged as (
    select
        *,
        -- A repeat of a stay inside one minute overlaps it too, though neither has any length.
        coalesce(in_s < covered_until_s or previous_in_s = out_s, false) as is_overlap
    from compared
)

select
    is_check,
    viewer_id,
    station,
    greatest(in_s, covered_until_s) as in_s,
    out_s,
    weight::decimal(18, 8) as weight,
    case when is_overlap then 'overlap' end as problem,
    not is_overlap or out_s > covered_until_s as is_counted,
    coalesce({{ minute_of('in_s') }} <= covered_until_s, false) as shares_first_minute,
    coalesce({{ minute_of('next_in_s') }} <= out_s, false) as shares_last_minute,
    source_file,
    source_row
from judged
union all by name
select
    * exclude (fault, weight),
    fault as problem,
    false as is_counted
from checked
where fault is not null
