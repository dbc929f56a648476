{# Quartile 1, 2 or 3 of a sorted list, interpolated as `quantile_cont` does. Null if it is empty. #}
{% macro quartile_of_sorted(values, quartile) -%}
    {%- set quarters = '((len(' ~ values ~ ') - 1) * ' ~ quartile ~ ')' -%}
    (
        {{ values }}[{{ quarters }} // 4 + 1] * (4 - {{ quarters }} % 4)
        + {{ values }}[({{ quarters }} + 3) // 4 + 1] * ({{ quarters }} % 4)
    )::float * 0.25::float
{%- endmacro %}
