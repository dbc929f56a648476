with grids as (
    select * from {{ ref('int_brand_grids') }}
),

measured as (
    select * from {{ ref('int_measured_bins') }}
),

outages as (
    select * from {{ ref('int_outages') }}
),

settings as (
    select * from {{ ref('settings') }}
),

-- Offsets from UTC change only on the quarter hour, so one slow zone look-up serves all its bins.
quarter_hours as (
    select
        brand,
        bin_s,
        starts_s,
        ends_s,
        unnest(range(starts_s // 900 * 900, ends_s, 900)) as quarter_s
    from grids
),

grid as (
    select
        brand,
        quarter_hours.bin_s,
        epoch(timezone(timezone, to_timestamp(quarter_s)))::bigint - quarter_s as offset_s,
        unnest(range(
            greatest(starts_s, ceil(quarter_s / quarter_hours.bin_s)::bigint * quarter_hours.bin_s),
            least(ends_s, quarter_s + 900),
            quarter_hours.bin_s
        )) as bin_start_s
    from quarter_hours
    cross join settings
),

in_outage as (
    select
        brand,
        unnest(range(outages.starts_s, outages.ends_s, grids.bin_s)) as bin_start_s
    from outages
    inner join grids using (brand)
)

select
    grid.brand,
    grid.bin_s,
    grid.bin_start_s,
    date '1970-01-01' + ((grid.bin_start_s + grid.offset_s) // 86400)::integer as local_on,
    ((grid.bin_start_s + grid.offset_s) % 86400)::integer as local_time_s,
    case
        when in_outage.brand is not null then null
        when measured.brand is null then 0
        else measured.sessions
    end as sessions
from grid
left join measured on grid.brand = measured.brand and grid.bin_start_s = measured.bin_start_s
left join in_outage on grid.brand = in_outage.brand and grid.bin_start_s = in_outage.bin_start_s
