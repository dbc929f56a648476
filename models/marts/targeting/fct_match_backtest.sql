with matches as (
    select * from {{ ref('station_matches') }}
    where slot_type is null
),

links as (
    select * from {{ ref('int_response_links') }}
    where station is not null
),

midpoints as (
    select * from {{ ref('int_brand_midpoints') }}
),

-- Keyed orders are preferred: attribution uses demographics, which would flatter the scores.
designs as (
    select distinct
        matches.brand,
        matches.design,
        matches.brand in (select links.brand from links) as is_keyed,
        if(matches.design = 'earlier_buyers', midpoints.midpoint_at, '-infinity') as starts_at
    from matches
    inner join midpoints using (brand)
),

keyed as (
    select
        links.brand,
        links.station,
        count(*) as orders,
        {{ exact_sum('links.revenue') }} as revenue
    from links
    inner join designs using (brand)
    where links.responded_at >= designs.starts_at
    group by all
),

tested as (
    select
        airings.brand,
        airings.station,
        designs.design,
        designs.is_keyed,
        count(*) as airing_count,
        {{ exact_sum('airings.counted_cost') }} as cost,
        count(airings.counted_cost) as costed_count,
        {{ exact_sum('attributed.tv_responses') }} as orders,
        {{ exact_sum('attributed.tv_revenue') }} as revenue
    from {{ ref('dim_airings') }} as airings
    inner join designs using (brand)
    left join {{ ref('fct_airing_responses') }} as attributed using (airing_id)
    where
        airings.aired_at >= designs.starts_at
        and if(designs.is_keyed, airings.tracking_key is not null, attributed.status = 'ok')
    group by all
),

results as (
    select
        tested.* exclude (orders, revenue),
        if(tested.is_keyed, coalesce(keyed.orders, 0), tested.orders) as orders,
        if(tested.is_keyed, keyed.revenue, tested.revenue) as revenue,
        round(matches.held_out_disparity, 6) as held_disparity,
        round(matches.held_out_score, 6) as held_match_score,
        matches.held_out_sample_size as sample_size,
        matches.is_held_out_shown as is_shown
    from tested
    left join keyed using (brand, station)
    left join matches using (brand, station)
)

select
    brand,
    station,
    design,
    case
        when held_match_score is null then 'no_held_out_profile'
        when not is_shown then 'scores_hidden'
        else 'ok'
    end as status,
    {% for score, rank, direction in [
        ('disparity', 'disparity_rank', 'asc'), ('match_score', 'match_rank', 'desc')
    ] -%}
        if(status = 'ok', held_{{ score }}, null) as {{ score }},
        if(
            held_match_score is null,
            null,
            rank() over (
                partition by brand, held_match_score is null
                order by held_{{ score }} {{ direction }}
            )
        ) as {{ rank }},
    {% endfor -%}
    nullif(sample_size, 0) as sample_size,
    if(is_keyed, 'keyed', 'attributed') as order_source,
    airing_count,
    cost,
    orders::double as orders,
    orders / airing_count as orders_per_spot,
    -- A station with no orders earned nothing, if the brand records revenue at all.
    coalesce(revenue, if(orders = 0 and count(revenue) over (partition by brand) > 0, 0, null))
    / airing_count as revenue_per_spot,
    -- An airing with no cost is taken to cost the same as the station's others.
    if(cost > 0, orders_per_spot * costed_count / cost, null) as orders_per_cost
from results
order by brand, station
