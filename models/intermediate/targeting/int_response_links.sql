with responses as (
    select * from {{ ref('stg_responses') }}
),

customers as (
    select * from {{ ref('int_customers') }}
),

airings as (
    select * from {{ ref('dim_airings') }}
    where tracking_key is not null
),

settings as (
    select * from {{ ref('settings') }}
),

-- Airings of one key in the same instant are taken together. A label is null if they disagree.
moments as (
    select
        brand,
        tracking_key,
        epoch(aired_at) as aired_s,
        max(coalesce(duration_s, 0)) as duration_s,
        {% for label in ['station', 'program', 'daypart'] -%}
            if(count(distinct {{ label }}) = 1, min({{ label }}), null) as {{ label }},
        {% endfor -%}
        aired_at
    from airings
    group by brand, tracking_key, aired_at
),

handovers as (
    select
        *,
        coalesce(lag(station) over key_history != station, true) as is_handed_over,
        lag(aired_s) over key_history as previous_s
    from moments
    window key_history as (partition by brand, tracking_key order by aired_s)
),

histories as (
    select
        *,
        max(previous_s) filter (where is_handed_over)
            over (partition by brand, tracking_key order by aired_s) as last_rival_s
    from handovers
),

keys as (
    select
        brand,
        tracking_key,
        {% for label in ['station', 'program', 'daypart'] -%}
            if(count(distinct {{ label }}) = 1, min({{ label }}), null) as {{ label }},
        {% endfor -%}
        count(*) as airing_count
    from airings
    group by brand, tracking_key
),

-- A key that only one station aired names it at any lag. A key that moves between stations names
-- one only if no other aired it within the response window.
linked as (
    select
        responses.response_uid,
        responses.brand,
        responses.customer_id,
        responses.responded_at,
        responses.revenue,
        epoch(responses.responded_at) - settings.max_response_lag_s as window_start_s,
        histories.aired_s + histories.duration_s >= window_start_s
        and coalesce(histories.last_rival_s < window_start_s, true) as is_prompt,
        {% for label in ['station', 'program', 'daypart'] -%}
            coalesce(keys.{{ label }}, if(is_prompt, histories.{{ label }}, null))
                as linked_{{ label }},
        {% endfor -%}
        responses.tracking_key
    from responses
    cross join settings
    left join keys on responses.brand = keys.brand and responses.tracking_key = keys.tracking_key
    asof left join histories
        on
            responses.brand = histories.brand
            and responses.tracking_key = histories.tracking_key
            and epoch(responses.responded_at) >= histories.aired_s
),

any_list as (
    select
        customer_id,
        arg_min(customer_row, coalesce(listed_brand, '')) as customer_row
    from customers
    group by customer_id
)

select
    linked.response_uid,
    linked.brand,
    linked.responded_at,
    linked.revenue,
    coalesce(customers.customer_row, any_list.customer_row) as customer_row,
    linked.linked_station as station,
    if(linked.linked_station is null, null, linked.linked_program) as program,
    if(linked.linked_station is null, null, linked.linked_daypart) as daypart
from linked
left join customers
    on linked.customer_id = customers.customer_id and linked.brand = customers.listed_brand
left join any_list on linked.customer_id = any_list.customer_id
