with airings as (
    select
        airing_id,
        logged.brand,
        logged.impressions,
        measured.audience as panel_audience
    from {{ ref('dim_airings') }} as logged
    inner join {{ ref('fct_airing_audience') }} as measured using (airing_id)
),

-- A panel's weights need not be the log's impressions. Airings that have both give the rate of
-- exchange; with too few of them, a brand that logs any impressions uses those alone.
scales as (
    select
        brand,
        case
            when count(*) filter (impressions > 0) = 0 then 1
            when count(*) filter (impressions > 0 and panel_audience > 0) >= 5
                then median(impressions / panel_audience) filter (
                    impressions > 0 and panel_audience > 0
                )
        end as impressions_per_viewer
    from airings
    group by brand
)

select
    airings.airing_id,
    coalesce(
        airings.impressions, nullif(airings.panel_audience, 0) * scales.impressions_per_viewer
    ) as audience
from airings
inner join scales using (brand)
