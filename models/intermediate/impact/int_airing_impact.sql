with windows as (
    select * from {{ ref('int_airing_windows') }}
),

ad_groups as (
    select * from {{ ref('fct_ad_group_impact') }}
),

weights as (
    select * from {{ ref('int_split_weights') }}
),

bins as (
    select * from {{ ref('int_impact_bins') }}
),

covered as (
    select
        airing_id,
        windows.ad_group_id as window_id,
        weights.* exclude (airing_id, split_method),
        unnest(range(
            floor(windows.starts_s / ad_groups.bin_s)::bigint * ad_groups.bin_s,
            ceil(windows.ends_s)::bigint,
            ad_groups.bin_s
        )) as bin_start_s
    from windows
    inner join ad_groups using (ad_group_id)
    inner join weights using (airing_id)
),

-- Each bin's sessions per unit of the weight that covers it.
rates as (
    select
        window_id,
        bin_start_s,
        {% for measure in impact_measures() %}
            any_value(bins.{{ measure }}) / sum(covered.{{ measure }}_weight)
                as {{ measure }}{% if not loop.last %},{% endif %}
        {% endfor %}
    from covered
    inner join bins using (window_id, bin_start_s)
    group by window_id, bin_start_s
),

shares as (
    select
        covered.airing_id,
        {% for measure in impact_measures() %}
            {{ exact_sum('rates.' ~ measure ~ ' * covered.' ~ measure ~ '_weight') }}
                as {{ measure }}{% if not loop.last %},{% endif %}
        {% endfor %}
    from covered
    inner join rates using (window_id, bin_start_s)
    group by covered.airing_id
)

-- On coarse bins an airing's only bin can go to the next group, which leaves it nothing here.
select
    airing_id,
    ad_group_id,
    ad_groups.status as impact_status,
    weights.split_method,
    {% for measure in impact_measures() %}
        if(ad_groups.status = 'ok', coalesce(shares.{{ measure }}, 0), null)
            as {{ measure }}{% if not loop.last %},{% endif %}
    {% endfor %}
from windows
inner join ad_groups using (ad_group_id)
inner join weights using (airing_id)
left join shares using (airing_id)
