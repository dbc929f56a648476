{# A sum of doubles changes in its last digits with the order of the rows. This one does not. #}
{% macro exact_sum(expression) -%}
    sum(({{ expression }})::decimal(18, 8))::double
{%- endmacro %}
