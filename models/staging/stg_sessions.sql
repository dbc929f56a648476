-- depends_on: {{ ref('loaded_inputs') }}
select
    brand,
    market,
    channel,
    floor(epoch(started_at))::bigint as started_s,
    sessions,
    source_file
from {{ source('raw', 'sessions') }}
