with profiles as (
    select * from {{ ref('published_profiles') }}
),

demographics as (
    select * from {{ ref('demographics') }}
),

listed as (
    select
        profile_type,
        brand,
        station,
        slot,
        unnest(range(len(means))) as position,
        unnest(counts) as sample_size,
        unnest(means) as mean,
        unnest(z_scores) as z_score
    from profiles
)

select
    listed.profile_type,
    listed.brand,
    listed.station,
    listed.slot,
    demographics.demographic,
    nullif(listed.sample_size, 0)::bigint as sample_size,
    round(listed.mean, 4) + 0 as mean,
    round(listed.z_score, 4) + 0 as z_score
from listed
inner join demographics using (position)
where isfinite(listed.mean)
order by listed.profile_type, listed.brand, listed.station, listed.slot, listed.position
