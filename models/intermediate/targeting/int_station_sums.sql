with cells as (
    select * from {{ ref('cell_sums') }}
    where station is not null
),

totals as (
    select
        station,
        position,
        sum(customers)::bigint as customers,
        sum(z_sum) as z_sum,
        sum(z_count)::bigint as z_count
    from (
        select
            station,
            customers,
            unnest(range(len(sums))) as position,
            unnest(sums) as z_sum,
            unnest(counts) as z_count
        from cells
    ) as unnested
    group by station, position
)

select
    station,
    min(customers) as customers,
    list(z_sum order by position) as sums,
    list(z_count order by position) as counts
from totals
group by station
