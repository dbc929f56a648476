-- depends_on: {{ ref('loaded_inputs') }}
with responses as (
    select
        *,
        to_json([
            brand, channel, market, tracking_key, customer_id, response_id,
            epoch_us(responded_at)::varchar
        ]) as identity
    from {{ source('raw', 'responses') }}
),

-- Twins are numbered by their content, so that no id depends on the order of the rows.
numbered as (
    select
        *,
        row_number() over (partition by identity order by revenue, source_file, source_row) as twin
    from responses
)

select
    * exclude (identity, twin),
    left(md5(identity || twin::varchar), 16) as response_uid
from numbered
