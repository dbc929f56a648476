-- The fits read this table as an array, so one bin too many would move every later one.
select brand
from {{ ref('int_brand_grids') }} as grids
left join {{ ref('int_traffic') }} as traffic using (brand)
group by brand, grids.starts_s, grids.ends_s, grids.bin_s
having count(traffic.bin_start_s) != (grids.ends_s - grids.starts_s) // grids.bin_s
