{% macro impact_measures() %}
    {{ return(['net_impact', 'pos_impact', 'cum_impact', 'upper_impact']) }}
{% endmacro %}
