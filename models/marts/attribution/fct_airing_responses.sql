with airings as (
    select * from {{ ref('dim_airings') }}
),

windows as (
    select * from {{ ref('int_response_windows') }}
),

fits as (
    select * from {{ ref('response_fits') }}
    where kind = 'airing' and (is_covered or tv > 0)
),

brands as (
    select
        brand,
        bool_and(status = 'times_too_coarse') as is_too_coarse
    from {{ ref('fct_response_attribution') }}
    group by brand
)

select
    airings.airing_id,
    airings.spot_id,
    airings.brand,
    airings.aired_at,
    airings.station,
    airings.market,
    airings.daypart,
    airings.creative,
    airings.counted_cost as cost,
    case
        when fits.is_covered then 'ok'
        when not fits.is_covered then 'partly_covered'
        when brands.is_too_coarse then 'times_too_coarse'
        else 'no_responses'
    end as status,
    fits.tv as tv_responses,
    fits.tv_lower as tv_responses_lower,
    fits.tv_upper as tv_responses_upper,
    fits.sd as tv_responses_sd,
    fits.keyed as keyed_responses,
    fits.revenue as tv_revenue,
    fits.revenue_lower as tv_revenue_lower,
    fits.revenue_upper as tv_revenue_upper,
    if(fits.is_covered, airings.counted_cost / nullif(round(fits.tv, 6), 0), null)
        as cost_per_response,
    if(fits.is_covered, fits.revenue / nullif(airings.counted_cost, 0), null) as return_on_spend
from airings
inner join windows on airings.airing_id = windows.airing_id
left join fits on windows.airing_number = fits.airing_number
left join brands on airings.brand = brands.brand
where exists (select 1 from {{ ref('fct_response_attribution') }})
order by windows.airing_number
