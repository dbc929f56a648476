select
    brand,
    status,
    training_responses,
    held_out_responses,
    held_out_pairs,
    accuracy,
    latest_airing_accuracy,
    log_loss,
    base_rate_log_loss,
    calibration_error
from {{ ref('pair_models') }}
order by brand
