select
    process,
    break_type,
    station,
    program,
    if(is_flexible, 'flexible_' || family, family) as family,
    is_best,
    is_used,
    break_count,
    event_count,
    deviance,
    dispersion,
    chi_square,
    degrees_of_freedom,
    p_value,
    {% for name in [
        'cue_s', 'exit_song_s', 'p1', 'p2', 'p3', 'p_break', 'leaving_share', 'shape', 'shape_b',
        'scale_s', 'burst_s', 'opening_level', 'closing_level', 'later_level', 'return_size',
        'return_peak_s', 'return_rise_s', 'return_fall_s', 'return_end_s', 'return_width_s'
    ] %}
        parameters['{{ name }}'] as {{ name }}{% if not loop.last %},{% endif %}
    {% endfor %}
from {{ ref('switching_curves') }}
order by process desc, break_type asc, station asc nulls first, program asc nulls first, family asc
