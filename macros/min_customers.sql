{# No mart describes fewer customers than this. `afterspot.targeting` says the same to Python. #}
{% macro min_customers() %}5{% endmacro %}
