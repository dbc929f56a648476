{% set coarsest_grain_s = 900 %}
{# A file this short may sit on round times by chance, so it says nothing of the grain. #}
{% set fewest_telling_rows = 30 %}

with sessions as (
    select * from {{ ref('stg_sessions') }}
),

settings as (
    select * from {{ ref('settings') }}
),

phases as (
    select
        brand,
        source_file,
        started_s % {{ coarsest_grain_s }} as phase_s,
        count(*) as row_count,
        min(started_s) as first_s,
        max(started_s) as last_s
    from sessions
    group by all
),

steps as (
    select seconds.step_s
    from range(1, {{ coarsest_grain_s }} + 1) as seconds (step_s)
    where {{ coarsest_grain_s }} % seconds.step_s = 0
),

-- Each file is judged alone, and again under '' with the brand's other files.
pooled as (
    select
        *,
        unnest([source_file, '']) as pool
    from phases
),

fitting_steps as (
    select
        brand,
        steps.step_s,
        min(first_s) as first_s,
        max(last_s) as last_s
    from pooled
    cross join steps
    group by brand, pool, steps.step_s
    having
        min(phase_s % steps.step_s) = max(phase_s % steps.step_s)
        and (pool = '' or sum(row_count) >= {{ fewest_telling_rows }})
),

grains as (
    select
        brand,
        min(first_s) as first_s,
        max(last_s) as last_s,
        max(step_s) as grain_s
    from fitting_steps
    group by brand
),

sized as (
    select
        grains.*,
        (ceil(settings.bin_s / grains.grain_s) * grains.grain_s)::integer as bin_s
    from grains
    cross join settings
)

select
    brand,
    grain_s::integer as grain_s,
    bin_s,
    first_s // bin_s * bin_s as starts_s,
    (last_s // bin_s + 1) * bin_s as ends_s
from sized
