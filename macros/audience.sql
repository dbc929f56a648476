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

{# The length of a position in a break. #}
{% macro position_s() %}30{% endmacro %}
