{# Whole seconds since the epoch. #}
{% macro epoch_s(instant) -%}
    floor(epoch({{ instant }}))::bigint
{%- endmacro %}

{% macro minute_of(seconds) -%}
    (floor(({{ seconds }}) / 60)::bigint * 60)
{%- endmacro %}

{# A squared weight, in a type whose sums do not depend on the order of the rows. #}
{% macro squared(weight) -%}
    (({{ weight }})::double ** 2)::decimal(38, 16)
{%- endmacro %}

{# An audience this large that appears or vanishes whole marks the edge of the file. #}
{% macro large_audience() %}20{% endmacro %}

{# Says if so few of an audience are left that they are strays across the file's edge. #}
{% macro are_strays(viewers, audience) -%}
    (({{ audience }}) >= {{ large_audience() }} and 20 * ({{ viewers }}) < ({{ audience }}))
{%- endmacro %}

{# Turns rows of `int_converted_minutes` into seconds. It is cheaper to filter and join first. #}
{% macro unnest_seconds() -%}
    unnest(second_s) as second_s,
    unnest(audience) as audience,
    unnest(audience_lower) as audience_lower,
    unnest(audience_upper) as audience_upper
{%- endmacro %}

{# The length of a position in a break. #}
{% macro position_s() %}30{% endmacro %}
