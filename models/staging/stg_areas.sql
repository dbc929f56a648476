-- depends_on: {{ ref('loaded_inputs') }}
with hashed as (
    select
        {{ content_hash() }} as content_hash,
        *
    from {{ source('raw', 'areas') }}
)

select * exclude (content_hash) from hashed
qualify row_number() over (partition by postal_code order by content_hash) = 1
