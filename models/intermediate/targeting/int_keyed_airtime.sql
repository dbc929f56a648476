with stations as (
    select
        brand,
        station,
        count(*)::double as airing_count,
        {% for measure in ['impressions', 'counted_cost'] -%}
            {{ exact_sum(measure) }} / count({{ measure }}) * count(*) as {{ measure }},
        {% endfor -%}
        count(*) over (partition by brand) as station_count
    from {{ ref('dim_airings') }}
    where tracking_key is not null
    group by brand, station
)

-- A brand's stations are compared in one unit: the best that is known for most of them.
select
    brand,
    station,
    case
        when 2 * count_if(impressions > 0) over brands > station_count then impressions
        when 2 * count_if(counted_cost > 0) over brands > station_count then counted_cost
        else airing_count
    end as airtime
from stations
window brands as (partition by brand)
