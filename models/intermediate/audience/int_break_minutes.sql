with breaks as (
    select * from {{ ref('int_breaks') }}
    where is_measured
),

minutes as (
    select * from {{ ref('int_station_minutes') }}
),

panels as (
    select
        is_check,
        station,
        min(minute_s) as first_s,
        max(minute_s) as last_s
    from minutes
    group by all
),

-- Three minutes on either side show the program's own rates, the lead-in and the return.
grid as (
    select
        breaks.*,
        panels.is_check,
        unnest(range(breaks.first_minute_s - 180, breaks.last_minute_s + 181, 60)) as minute_s
    from breaks
    inner join panels on breaks.station = panels.station
    where
        not panels.is_check
        or (breaks.last_minute_s >= panels.first_s and breaks.first_minute_s <= panels.last_s)
),

lined_up as (
    select
        grid.*,
        minutes.* exclude (is_check, station, minute_s),
        coalesce(minutes.minute_s = grid.minute_s, false) as has_changes
    from grid
    asof left join minutes
        on
            grid.is_check = minutes.is_check
            and grid.station = minutes.station
            and grid.minute_s >= minutes.minute_s
)

select
    2 * break_number + is_check::integer as panel_break,
    break_number,
    is_check,
    station,
    pod,
    minute_s,
    minute_s between first_minute_s and last_minute_s as is_in_break,
    minute_s = first_minute_s as is_first,
    minute_s = last_minute_s as is_last,
    greatest(start_s - minute_s, 0) as first_instant,
    least(end_s - 1 - minute_s, 60) as last_instant,
    {% for measure in ['audience', 'viewers'] %}
        coalesce(
            if(has_changes, opening_{{ measure }}, closing_{{ measure }}), 0
        ) as opening_{{ measure }},
        coalesce(closing_{{ measure }}, 0) as closing_{{ measure }},
    {% endfor %}
    if(has_changes, arrivals, 0) as arrivals,
    if(has_changes, departures, 0) as departures,
    coalesce(if(has_changes, opening_audience + newcomers, closing_audience), 0) as minute_audience,
    if(has_changes, pattern_weights, repeat([0::double], 8)) as pattern_weights,
    if(has_changes, pattern_squares, repeat([0::double], 8)) as pattern_squares
from lined_up
