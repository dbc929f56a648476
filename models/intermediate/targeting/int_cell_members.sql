with customers as (
    select * from {{ ref('int_customers') }}
),

responses as (
    select * from {{ ref('int_response_links') }}
),

airings as (
    select * from {{ ref('dim_airings') }}
),

-- With one brand and no response that names a customer, `customers` is that brand's buyer list.
sole_brand as (
    select coalesce(min(brand), 'default') as brand
    from (
        select brand from airings
        union
        select brand from responses
        union
        select listed_brand from customers
    ) as named
    having count(brand) <= 1 and (select count(customer_row) from responses) = 0
),

purchases as (
    select
        customer_row,
        coalesce(listed_brand, (select brand from sole_brand)) as brand
    from customers
    union
    select
        customer_row,
        brand
    from responses
    where customer_row is not null
),

buyers as (
    select
        customer_row,
        list_sort(list_filter(list(brand), lambda brand: brand is not null)) as brands
    from purchases
    group by customer_row
),

midpoints as (
    select * from {{ ref('int_brand_midpoints') }}
),

links as (
    select
        responses.*,
        responses.responded_at < midpoints.midpoint_at as is_early,
        row_number() over (
            partition by responses.customer_row
            order by responses.responded_at, responses.response_uid
        ) as turn
    from responses
    inner join midpoints on responses.brand = midpoints.brand
    where responses.customer_row is not null and responses.station is not null
),

-- A customer counts once for each station, however often they respond to it.
first_links as (
    select * from links
    qualify turn = min(turn) over (partition by customer_row, station)
),

members as (
    select
        buyers.customer_row,
        buyers.brands,
        links.station,
        links.program,
        links.daypart,
        coalesce(links.turn = 1, true) as is_first,
        coalesce(links.is_early, false) as is_early
    from buyers
    left join first_links as links on buyers.customer_row = links.customer_row
),

cells as (
    select
        *,
        row_number() over (order by brands, station, daypart, program, is_first, is_early) - 1
            as cell
    from (select distinct * exclude (customer_row) from members) as kinds
)

select
    members.customer_row,
    cells.*
from members
inner join cells
    on
        members.brands = cells.brands
        and members.station is not distinct from cells.station
        and members.program is not distinct from cells.program
        and members.daypart is not distinct from cells.daypart
        and members.is_first = cells.is_first
        and members.is_early = cells.is_early
