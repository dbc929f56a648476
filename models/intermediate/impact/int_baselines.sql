{% set horizons = [60, 30, 15, 7] %}

with traffic as (
    select * from {{ ref('int_traffic') }}
),

ad_groups as (
    select * from {{ ref('int_ad_groups') }}
),

days as (
    {{ unbuilt(ref('int_baseline_days')) }}
),

ad_bins as (
    select
        brand,
        unnest(range(first_bin_s, end_bin_s, bin_s)) as bin_start_s
    from ad_groups
),

marked as (
    select
        traffic.brand,
        traffic.local_time_s,
        traffic.bin_start_s,
        traffic.sessions,
        (traffic.local_on - date '1970-01-01')::integer as day_number,
        if(ad_bins.brand is null, traffic.sessions, null) as ad_free_sessions
    from traffic
    left join ad_bins using (brand, bin_start_s)
),

-- Each time of day is sorted once. Filtering keeps that order, so a quartile is then a look-up,
-- which is eight times as fast as a window function's.
histories as (
    select
        brand,
        local_time_s,
        list_sort(
            list({ 'sessions': ad_free_sessions::float, 'on_day': day_number })
        ) as history
    from marked
    where ad_free_sessions is not null
    group by all
),

earlier as (
    select
        marked.*,
        days.reuse_key,
        list_filter(history, lambda past: past['on_day'] < day_number) as history
    from marked
    inner join days on marked.brand = days.brand and marked.bin_start_s // 86400 = days.utc_day
    left join histories
        on marked.brand = histories.brand and marked.local_time_s = histories.local_time_s
),

{% for days in horizons %}
    within_{{ days }} as (
        select
            * replace (
                list_filter(history, lambda past: past['on_day'] >= day_number - {{ days }})
                    as history
            )
        from {{ 'earlier' if loop.first else 'last_' ~ loop.previtem }}
    ),

    last_{{ days }} as (
        select
            *,
            list_transform(history, lambda past: past['sessions']) as sorted_{{ days }}
        from within_{{ days }}
    ){% if not loop.last %},{% endif %}
{% endfor %}

select
    brand,
    bin_start_s,
    reuse_key,
    sessions,
    ad_free_sessions,
    {% for days in horizons | reverse %}
        list_avg(sorted_{{ days }})::float as mean_{{ days }}d,
        {{ quartile_of_sorted('sorted_' ~ days, 2) }} as median_{{ days }}d,
        {{ quartile_of_sorted('sorted_' ~ days, 1) }} as q1_{{ days }}d,
        {{ quartile_of_sorted('sorted_' ~ days, 3) }}
            as q3_{{ days }}d{% if not loop.last %},{% endif %}
    {% endfor %}
from last_{{ horizons | last }}
