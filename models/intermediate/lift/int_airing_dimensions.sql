with airings as (
    select * from {{ ref('dim_airings') }}
),

built_in as (
    select
        airing_id,
        brand,
        map {
            'total': 'total',
            'station': station,
            'daypart': daypart,
            'weekday': weekday,
            'program': program,
            'creative': creative,
            'length': printf('%g', duration_s::double),
            'market': coalesce(market, 'national'),
            'week': date_trunc('week', aired_on)::date::varchar
        } as labels
    from airings
),

-- Every airing gets a row for each of its brand's attributes, so that each dimension adds up.
attribute_names as (
    select distinct
        brand,
        unnest(map_keys(attributes)) as attribute_name
    from airings
),

labelled as (
    select
        airing_id,
        brand,
        1 as priority,
        unnest(map_keys(labels)) as dimension,
        unnest(map_values(labels)) as label
    from built_in
    union all
    select
        airing_id,
        airings.brand,
        2 as priority,
        attribute_names.attribute_name
        || if(map_contains(built_in.labels, attribute_names.attribute_name), ' (log)', '')
            as dimension,
        airings.attributes[attribute_names.attribute_name] as label
    from airings
    inner join built_in using (airing_id)
    inner join attribute_names on airings.brand = attribute_names.brand
)

select
    airing_id,
    brand,
    priority,
    dimension,
    coalesce(label, '(none)') as value
from labelled
