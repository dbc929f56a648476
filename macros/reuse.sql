{#
    An incremental model labels each row with a `reuse_key`: a digest of everything that the row was
    computed from. It builds the keys that it lacks, and then drops those that are no longer wanted.
#}
{% macro unbuilt(keys) -%}
    select * from {{ keys }}
    {% if is_incremental() %}
        where reuse_key not in (select distinct reuse_key from {{ this }})
    {% endif %}
{%- endmacro %}

{% macro drop_unwanted(keys) -%}
    delete from {{ this }} where reuse_key not in (select reuse_key from {{ keys }})
{%- endmacro %}

{# Stands for a group's rows, in any order. The outer hash keeps columns from cancelling. #}
{% macro digest(columns) -%}
    sum(hash(hash({{ columns }}), 0))
{%- endmacro %}
