with stays as not materialized (
    select
        *,
        {{ minute_of('in_s') }} as in_minute_s,
        {{ minute_of('out_s') }} as out_minute_s,
        in_minute_s < out_minute_s as crosses_minute
    from {{ ref('int_stays') }}
    where is_counted
),

changes as not materialized (
    select
        is_check,
        station,
        viewer_id,
        in_minute_s as minute_s,
        weight,
        null as opening_weight,
        case when crosses_minute then weight end as closing_weight,
        -- What is left of an overlapping stay continues the one before, and undoes its departure.
        case when problem = 'overlap' then -1 else 1 end as change_count,
        shares_first_minute or not crosses_minute as has_company
    from stays
    union all
    select
        is_check,
        station,
        viewer_id,
        out_minute_s as minute_s,
        weight,
        case when crosses_minute then weight end as opening_weight,
        null as closing_weight,
        1 as change_count,
        shares_last_minute or not crosses_minute as has_company
    from stays
),

-- Most changes are alone in their minute, and grouping those too would take gigabytes.
viewer_minutes as (
    select * exclude (has_company)
    from changes
    where not has_company
    union all
    select
        is_check,
        station,
        viewer_id,
        minute_s,
        coalesce(max(opening_weight), max(weight)) as weight,
        max(opening_weight) as opening_weight,
        max(closing_weight) as closing_weight,
        sum(change_count)::integer as change_count
    from changes
    where has_company
    group by is_check, station, viewer_id, minute_s
)

select
    *,
    (change_count + (opening_weight is null)::integer) // 2 as arrival_count,
    -- The patterns of afterspot.audience.presence. Changes past four are dropped in pairs.
    case
        when change_count > 0
            then
                2 * (least(change_count, 4 - change_count % 2) - 1)
                + (opening_weight is not null)::integer
    end::tinyint as pattern
from viewer_minutes
