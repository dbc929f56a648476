{% macro project_vars() %}
    {% set values = {} %}
    {% if execute %}
        {% for name in config.meta_get('defaults') %}
            {% do values.update({name: var(name, none)}) %}
        {% endfor %}
    {% endif %}
    {{ return(with_models_resolved(values, var('inputs', {}))) }}
{% endmacro %}

{# Inside another project, the command line also carries that project's vars. #}
{% macro command_line_vars() %}
    {% set values = {} %}
    {% if execute %}
        {% for name, value in invocation_args_dict.get('vars', {}).items() %}
            {% if project_name == 'afterspot' or name in config.meta_get('defaults') %}
                {% do values.update({name: value}) %}
            {% endif %}
        {% endfor %}
    {% endif %}
    {{ return(with_models_resolved(values, values.get('inputs'))) }}
{% endmacro %}

{# An input's `table` with no dot is a model or seed, and `ref` makes dbt build it first. #}
{% macro with_models_resolved(values, inputs) %}
    {% if inputs is mapping %}
        {% set resolved = {} %}
        {% for name, input in inputs.items() %}
            {% if input is mapping and input.get('table') is string and '.' not in input.table %}
                {% set relation = ref(input.table) %}
                {% set input = input.copy() %}
                {% do input.update({'table': relation.schema ~ '.' ~ relation.identifier}) %}
            {% endif %}
            {% do resolved.update({name: input}) %}
        {% endfor %}
        {% do values.update({'inputs': resolved}) %}
    {% endif %}
    {{ return(values) }}
{% endmacro %}

{# Jinja's filter escapes quotes, so the result is safe inside a SQL string. #}
{% macro json_literal(value) -%}
    '{{ value | tojson }}'
{%- endmacro %}
