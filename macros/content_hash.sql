{# Stands for a raw row's content, so that no choice among repeats depends on their order. #}
{% macro content_hash(ignored=[]) -%}
    hash(*columns(* exclude ({{ (['source_file', 'source_row'] + ignored) | join(', ') }})))
{%- endmacro %}
