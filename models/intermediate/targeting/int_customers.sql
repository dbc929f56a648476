with repeated_ids as (
    select customer_id
    from {{ ref('stg_customers') }}
    group by customer_id
    having count(*) > 1
),

-- Only these rows are read in full: there may be hundreds of columns.
repeats as (
    select
        customer_id,
        brand,
        customer_row,
        {{ content_hash(['customer_row', 'brand']) }} as content
    from {{ ref('stg_customers') }}
    where customer_id in (select customer_id from repeated_ids)
),

one_per_brand as (
    select *
    from repeats
    qualify row_number() over (partition by customer_id, brand order by content) = 1
)

select
    customer_id,
    brand as listed_brand,
    customer_row
from {{ ref('stg_customers') }}
anti join repeated_ids using (customer_id)
union all
-- An id in two brands' lists is one person if the rows agree. Otherwise each brand has its own ids.
select
    customer_id,
    brand as listed_brand,
    min(customer_row) over (partition by customer_id, content) as customer_row
from one_per_brand
