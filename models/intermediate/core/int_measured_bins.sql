with bins as (
    select * from {{ ref('int_session_bins') }}
)

select
    brand,
    bin_start_s,
    case when count(sessions) = count(*) then {{ exact_sum('sessions') }} end as sessions
from bins
where not is_control
group by all
