select
    input,
    header as column_name,
    bool_or(status = 'used') as is_used,
    if(is_used, 'used', min(status)) as status,
    if(is_used, min(kind), null) as kind,
    count(position) as demographic_count,
    max(known_count) as known_count,
    max(reference) as reference
from {{ ref('demographics') }}
group by input, header
order by input, header
