-- depends_on: {{ ref('loaded_inputs') }}
select
    hash(customer_id || '/' || coalesce(brand, '') || '/' || source_file, source_row)
        as customer_row,
    *
from {{ source('raw', 'customers') }}
