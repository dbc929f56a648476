-- depends_on: {{ ref('loaded_inputs') }}
select
    viewer_id,
    station,
    {{ minute_of('epoch(tuned_in_at)') }} as in_s,
    {{ minute_of('epoch(tuned_out_at)') }} as out_s,
    weight,
    source_file,
    source_row
from {{ source('raw', 'viewing') }}
