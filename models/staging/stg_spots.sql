-- depends_on: {{ ref('loaded_inputs') }}
with spots as (
    select
        *,
        to_json([brand, station, market, spot_id, epoch_us(aired_at)::varchar]) as identity
    from {{ source('raw', 'spots') }}
),

-- Twins are numbered by their content, so that no id depends on the order of the rows.
numbered as (
    select
        *,
        row_number() over (
            partition by identity
            order by
                creative, duration_s, cost, impressions, grp, program, tracking_key,
                attributes::varchar, source_file, source_row
        ) as twin
    from spots
)

select
    * exclude (identity, twin),
    left(md5(identity || twin::varchar), 16) as airing_id
from numbered
