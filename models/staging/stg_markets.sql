-- depends_on: {{ ref('loaded_inputs') }}
select * from {{ source('raw', 'markets') }}
