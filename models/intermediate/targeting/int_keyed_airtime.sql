with stations as (
    select
        brand,
        station,
        count(*)::double as airing_count,
        {% for measure in ['impressions', 'cost'] -%}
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
        when 2 * count_if(cost > 0) over brands > station_count then cost
        else airing_count
    end as airtime
from stations
window brands as (partition by brand)
