-- depends_on: {{ ref('loaded_inputs') }}
with hashed as (
    select
        {{ content_hash() }} as content_hash,
        *
    from {{ source('raw', 'station_profiles') }}
)

select * exclude (content_hash) from hashed
qualify row_number() over (partition by station order by content_hash) = 1
