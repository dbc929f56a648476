{# A quarter of customers, with all their responses, are kept for scoring the pair model. #}
{% macro is_held_out(responses) -%}
    md5(coalesce({{ responses }}.customer_id, {{ responses }}.response_uid)) < '4'
{%- endmacro %}
