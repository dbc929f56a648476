with windows as (
    select * from {{ ref('int_airing_windows') }}
),

grids as (
    select * from {{ ref('int_brand_grids') }}
),

ad_groups as (
    select
        ad_group_id,
        brand,
        count(*) as airing_count,
        min(starts_s) as starts_s,
        max(ends_s) as ends_s
    from windows
    group by all
),

-- While any brand has sessions, one without them keeps its groups, which then have no bins.
binned as (
    select
        ad_groups.*,
        grids.bin_s,
        floor(ad_groups.starts_s / grids.bin_s)::bigint * grids.bin_s as first_bin_s
    from ad_groups
    left join grids using (brand)
    where exists (select 1 from {{ ref('int_brand_grids') }})
)

-- A bin in which one group ends and the next starts goes to the next, never to both.
select
    *,
    least(
        ceil(ends_s / bin_s)::bigint * bin_s,
        lead(first_bin_s) over (partition by brand order by starts_s)
    ) as end_bin_s
from binned
