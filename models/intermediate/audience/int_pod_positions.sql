with pods as (
    select * from {{ ref('int_pods') }}
),

-- The meter's last count before the usual lead-in: a cue, or an exit song.
baselines as (
    select distinct
        pod,
        minutes.opening_audience as program_audience,
        minutes.opening_viewers as viewer_count
    from {{ ref('int_break_minutes') }} as minutes
    inner join pods using (pod)
    where
        not minutes.is_check
        and minutes.opening_audience > 0
        and minutes.minute_s
        = {{ minute_of("pods.start_s - if(pods.break_type = 'between_shows', 60, 15)") }}
        and not {{ are_strays('minutes.opening_viewers', 'minutes.closing_viewers') }}
),

seconds as (
    select
        pod,
        pods.start_s,
        pods.end_s,
        minutes.minute_audience,
        {{ unnest_seconds() }}
    from {{ ref('int_converted_minutes') }} as minutes
    inner join pods using (pod)
    where not minutes.is_check
),

positions as (
    select
        pod,
        case
            when second_s - start_s < {{ position_s() }} then 1
            when end_s - second_s <= {{ position_s() }} then -1
            else (second_s - start_s) // {{ position_s() }} + 1
        end as position,
        {{ exact_sum('audience') }} / count(*) as audience,
        {{ exact_sum('minute_audience') }} / count(*) as minute_audience
    from seconds
    group by all
)

select
    pod,
    pods.station,
    pods.program,
    pods.break_type,
    positions.position,
    positions.audience,
    positions.minute_audience,
    baselines.program_audience,
    baselines.viewer_count,
    positions.audience / baselines.program_audience as retention
from positions
inner join pods using (pod)
inner join baselines using (pod)
