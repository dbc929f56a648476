with breaks as (
    select
        *,
        -- Viewers see breaks that are back to back as one, called a pod.
        sum(coalesce(start_s > covered_until_s + 2, true)::integer) over (
            order by station, start_s
        )::bigint - 1 as pod,
        row_number() over (order by station, start_s) as break_number,
        count(*) over (partition by logged_id) as id_count
    from {{ ref('stg_breaks') }}
    where is_counted
),

-- A minute in which a whole audience appears or vanishes is an edge of the file.
edges as (
    select
        *,
        case
            when {{ are_strays('closing_viewers', 'opening_viewers') }} then -opening_viewers
            when {{ are_strays('opening_viewers', 'closing_viewers') }} then closing_viewers
        end as edge_viewers
    from {{ ref('int_station_minutes') }}
    where not is_check
),

minutes as (
    select
        *,
        max(minute_s) filter (edge_viewers is not null) over so_far as last_edge_s,
        -- Between an audience that vanished and one that appears, this is the larger.
        greatest(
            -last_value(edge_viewers ignore nulls) over so_far,
            lead(edge_viewers ignore nulls) over so_far
        ) as unseen_viewers
    from edges
    window so_far as (partition by station order by minute_s)
),

-- An empty station is unmeasured once it is twenty of its usual gaps, and an hour, from any stay.
stations as (
    select
        station,
        min(minute_s) as first_s,
        arg_min(closing_viewers, minute_s) as first_viewers,
        greatest(3600, 20 * (max(minute_s) - min(minute_s)) / count(*)) as longest_silence_s
    from minutes
    group by station
)

select
    breaks.break_number,
    case
        when breaks.logged_id is not null and breaks.id_count = 1 then breaks.logged_id
        else concat_ws(
            ' ', breaks.logged_id, breaks.station,
            strftime(make_timestamp(breaks.logged_start_s * 1000000), '%Y-%m-%dT%H:%M:%SZ')
        )
    end as break_id,
    breaks.station,
    breaks.program,
    breaks.break_type,
    breaks.logged_start_s,
    breaks.start_s,
    breaks.end_s,
    {{ minute_of('breaks.start_s') }} as first_minute_s,
    {{ minute_of('breaks.end_s - 1') }} as last_minute_s,
    breaks.pod,
    min(breaks.start_s) over pods as pod_start_s,
    max(breaks.end_s) over pods as pod_end_s,
    -- Alphabetical order is the order of precedence: between_shows, in_show, unknown.
    min(breaks.break_type) over pods as pod_type,
    arg_min(breaks.program, breaks.start_s) over pods as pod_program,
    case
        when stations.station is null or minutes.last_edge_s + 60 > breaks.start_s then false
        when {{ are_strays('minutes.closing_viewers', 'minutes.unseen_viewers') }} then false
        when minutes.closing_viewers > 0 or minutes.minute_s + 60 > breaks.start_s then true
        when minutes.minute_s is null
            then
                stations.first_viewers < {{ large_audience() }}
                and stations.first_s - breaks.end_s <= stations.longest_silence_s
        else
            greatest(minutes.opening_viewers, minutes.next_viewer_change) < {{ large_audience() }}
            and least(breaks.start_s - minutes.minute_s, minutes.next_minute_s - breaks.end_s)
            <= stations.longest_silence_s
    end as is_measured,
    breaks.source_file,
    breaks.source_row
from breaks
left join stations on breaks.station = stations.station
asof left join minutes on breaks.station = minutes.station and breaks.end_s > minutes.minute_s
window pods as (partition by breaks.pod)
