{# The length given to an imaginary ad, and to an airing whose log has none. #}
{% macro usual_duration_s() %}30{% endmacro %}
