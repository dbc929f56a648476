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

-- The step between timestamps, for the whole brand and for each of its files.
steps as (
    select
        brand,
        min(first_s) as first_s,
        max(last_s) as last_s,
        grouping(source_file) = 1 or sum(row_count) >= {{ fewest_telling_rows }} as is_telling,
        min(phase_s) as first_phase_s,
        list(distinct phase_s) as phases_s
    from phases
    group by grouping sets ((brand), (brand, source_file))
),

grains as (
    select
        brand,
        min(first_s) as first_s,
        max(last_s) as last_s,
        max(
            list_reduce(
                phases_s,
                lambda step_s, phase_s: gcd(step_s, phase_s - first_phase_s),
                {{ coarsest_grain_s }}::bigint
            )
        ) as grain_s
    from steps
    where is_telling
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
