with daily as (
    select
        brand,
        coalesce(channel, '(unknown)') as channel,
        responded_on,
        sum(responses)::double as responses,
        {{ exact_sum('tv_responses') }} as tv,
        {{ exact_sum('background_responses') }} as background
    from {{ ref('fct_daily_responses') }}
    where tv_responses is not null
    group by all
),

-- A day counts if the brand had any response, so holes in the export are not read as zeros.
days as (
    select
        brand,
        responded_on,
        sum(if(regexp_matches(channel, 'phone|call', 'i'), responses, 0)) as phone
    from daily
    group by all
),

channels as (
    select distinct
        brand,
        channel
    from daily
),

series as (
    select
        brand,
        channel,
        responded_on,
        days.phone,
        unnest(['all', 'tv', 'background']) as series,
        unnest([
            coalesce(daily.responses, 0), coalesce(daily.tv, 0), coalesce(daily.background, 0)
        ]) as responses
    from days
    inner join channels using (brand)
    left join daily using (brand, channel, responded_on)
),

compared as (
    select
        *,
        avg(responses)
            over (partition by brand, channel, series, dayofweek(responded_on)) as weekday_mean,
        max(responses) over (
            partition by brand, channel, series order by responded_on
            range between interval 7 days preceding and interval 7 days preceding
        ) as week_before
    from series
),

measured as (
    select
        brand,
        channel,
        series,
        count(*) as day_count,
        {{ exact_sum('responses') }} as responses,
        nullif(corr(responses, phone), 'nan') as phone_correlation,
        nullif(corr(responses, week_before), 'nan') as weekly_autocorrelation,
        var_pop(responses - weekday_mean) / nullif(var_pop(responses), 0) as unexplained
    from compared
    group by all
)

select
    brand,
    channel,
    series,
    day_count,
    responses,
    if(day_count >= 7, round(phone_correlation, 6), null) as phone_correlation,
    if(day_count >= 14, round(weekly_autocorrelation, 6), null) as weekly_autocorrelation,
    if(day_count >= 14, round(1 - unexplained * (day_count - 1) / (day_count - 7), 6), null)
        as weekly_variance_share
from measured
order by brand, channel, series
