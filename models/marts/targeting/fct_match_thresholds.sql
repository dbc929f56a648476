with thresholds as (
    select * from {{ ref('match_thresholds') }}
),

backtest as (
    select * from {{ ref('fct_match_backtest') }}
)

select
    thresholds.brand,
    thresholds.score,
    thresholds.outcome,
    if(thresholds.score = 'disparity', backtest.disparity, backtest.match_score) as threshold,
    thresholds.closer_count,
    thresholds.other_count,
    thresholds.closer_mean,
    thresholds.other_mean,
    thresholds.ratio,
    thresholds.p_value,
    thresholds.spend_share
from thresholds
inner join backtest
    on thresholds.brand = backtest.brand and thresholds.last_station = backtest.station
order by thresholds.brand, thresholds.score, thresholds.outcome, thresholds.closer_count
