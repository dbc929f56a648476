{% set horizons = [7, 15, 30, 60] %}

with traffic as (
    select * from {{ ref('int_traffic') }}
),

ad_groups as (
    select * from {{ ref('int_ad_groups') }}
),

ad_bins as (
    select
        brand,
        unnest(range(first_bin_s, end_bin_s, bin_s)) as bin_start_s
    from ad_groups
),

marked as (
    select
        traffic.*,
        if(ad_bins.brand is null, traffic.sessions, null) as ad_free_sessions
    from traffic
    left join ad_bins using (brand, bin_start_s)
),

rolled as (
    select
        brand,
        bin_start_s,
        sessions,
        ad_free_sessions,
        {% for days in horizons %}
            avg(ad_free_sessions) over last_{{ days }} as mean_{{ days }},
            quantile_cont(ad_free_sessions, [0.25, 0.5, 0.75]) over last_{{ days }}
                as quartiles_{{ days }}{% if not loop.last %},{% endif %}
        {% endfor %}
    from marked
    window
        {% for days in horizons %}
            last_{{ days }} as (
                partition by brand, local_time_s order by local_on - date '1970-01-01'
                range between {{ days }} preceding and 1 preceding
            ){% if not loop.last %},{% endif %}
        {% endfor %}
)

select
    brand,
    bin_start_s,
    sessions,
    ad_free_sessions,
    {% for days in horizons %}
        mean_{{ days }}::float as mean_{{ days }}d,
        quartiles_{{ days }}[2]::float as median_{{ days }}d,
        quartiles_{{ days }}[1]::float as q1_{{ days }}d,
        quartiles_{{ days }}[3]::float as q3_{{ days }}d{% if not loop.last %},{% endif %}
    {% endfor %}
from rolled
