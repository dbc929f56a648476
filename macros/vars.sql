{% macro project_vars() %}
    {% set values = {} %}
    {% if execute %}
        {% for name in config.meta_get('defaults') %}
            {% do values.update({name: var(name, none)}) %}
        {% endfor %}
    {% endif %}
    {{ return(values) }}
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
    {{ return(values) }}
{% endmacro %}

{# Jinja's filter escapes quotes, so the result is safe inside a SQL string. #}
{% macro json_literal(value) -%}
    '{{ value | tojson }}'
{%- endmacro %}
