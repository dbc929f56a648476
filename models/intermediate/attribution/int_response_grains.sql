with settings as (
    select * from {{ ref('settings') }}
),

responses as (
    select
        staged.brand,
        staged.channel,
        staged.source_file,
        timezone(settings.timezone, staged.responded_at) as local_clock,
        floor(epoch(staged.responded_at))::bigint as responded_s
    from {{ ref('stg_responses') }} as staged
    cross join settings
),

-- Fewer than 20 round times may be chance, or a test typed by hand.
grains as (
    select
        brand,
        channel,
        source_file,
        case
            when count(*) < 20 then 1
            when avg((epoch(local_clock) % 3600 = 0)::integer) > 0.9 then 3600
            when bool_and(responded_s % 900 = 0) then 900
            when bool_and(responded_s % 300 = 0) then 300
            when bool_and(responded_s % 60 = 0) then 60
            else 1
        end as grain_s
    from responses
    group by grouping sets ((brand, channel), (brand, channel, source_file))
)

-- One export may be coarser than the rest of its channel.
select
    brand,
    channel,
    source_file,
    greatest(
        grain_s, max(grain_s) filter (source_file is null) over (partition by brand, channel)
    ) as grain_s
from grains
qualify source_file is not null
