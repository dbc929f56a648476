with fitted as (
    select * from {{ ref('response_fits') }}
    where kind = 'lag'
),

lone as (
    select
        brand,
        is_long_form,
        lag_s // 60 as lag_minute,
        count(*) as responses
    from {{ ref('int_lone_spot_lags') }}
    group by all
)

select
    brand,
    is_long_form,
    (lag_minute * 60)::integer as lag_s,
    fitted.tv as fitted_share,
    round(sum(fitted.tv) over (curve order by lag_minute), 9) as cumulative_share,
    coalesce(lone.responses, 0) as lone_spot_responses,
    coalesce(lone.responses, 0) / sum(lone.responses) over curve as lone_spot_share
from fitted
left join lone using (brand, is_long_form, lag_minute)
window curve as (partition by brand, is_long_form)
order by brand, is_long_form, lag_minute
