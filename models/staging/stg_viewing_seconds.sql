-- depends_on: {{ ref('loaded_inputs') }}
select
    viewer_id,
    station,
    {{ epoch_s('tuned_in_at') }} as in_s,
    {{ epoch_s('tuned_out_at') }} as out_s,
    weight,
    source_file,
    source_row
from {{ source('raw', 'viewing_seconds') }}
