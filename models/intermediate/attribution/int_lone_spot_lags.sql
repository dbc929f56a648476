with responses as (
    select * from {{ ref('int_response_candidates') }}
),

windows as (
    select * from {{ ref('int_response_windows') }}
)

select
    responses.response_number,
    responses.brand,
    windows.long_form_s > 0 as is_long_form,
    responses.latest_s - windows.aired_s as lag_s,
    {{ is_held_out('responses') }} as is_held_out
from responses
inner join windows on responses.lone_airing_number = windows.airing_number
where responses.grain_s < 3600
