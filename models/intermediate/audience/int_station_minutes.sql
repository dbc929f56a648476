with by_pattern as (
    select
        is_check,
        station,
        minute_s,
        pattern,
        sum(weight) as weight,
        sum({{ squared('weight') }}) as square,
        sum(weight * arrival_count) as arrivals,
        coalesce(sum(closing_weight), 0) - coalesce(sum(opening_weight), 0) as audience_change,
        count(closing_weight) - count(opening_weight) as viewer_change
    from {{ ref('int_viewer_minutes') }}
    group by all
),

minutes as (
    select
        is_check,
        station,
        minute_s,
        sum(arrivals)::double as arrivals,
        coalesce(sum(weight) filter (pattern % 2 = 1), 0)::double as departures,
        coalesce(sum(weight) filter (pattern % 2 = 0), 0)::double as newcomers,
        sum(audience_change) as audience_change,
        sum(viewer_change) as viewer_change,
        {% for measure in ['weight', 'square'] %}
            [
                {% for pattern in range(8) %}
                    coalesce(max({{ measure }}::double) filter (pattern = {{ pattern }}), 0)
                    {% if not loop.last %},{% endif %}
                {% endfor %}
            ] as pattern_{{ measure }}s{% if not loop.last %},{% endif %}
        {% endfor %}
    from by_pattern
    group by is_check, station, minute_s
)

select
    * exclude (audience_change, viewer_change),
    (sum(audience_change) over so_far - audience_change)::double as opening_audience,
    (sum(audience_change) over so_far)::double as closing_audience,
    (sum(viewer_change) over so_far - viewer_change)::bigint as opening_viewers,
    (sum(viewer_change) over so_far)::bigint as closing_viewers,
    lead(viewer_change) over so_far as next_viewer_change,
    lead(minute_s) over so_far as next_minute_s
from minutes
window so_far as (partition by is_check, station order by minute_s)
