{# Rounded, because the last digits of a sum of z-scores change with the order of the rows. #}
{% macro match_columns() -%}
    round(disparity, 6) as disparity,
    round(match_score, 6) as match_score,
    round(match_score - margin, 6) as match_score_lower,
    round(match_score + margin, 6) as match_score_upper
{%- endmacro %}
