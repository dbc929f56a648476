{#
    The post-hook of a Python model that uses `afterspot.bridge.or_refusal`. It fails the model
    with the user's message alone, where a raised exception would bury it in a traceback.
#}
{% macro stop_on_input_error() %}
    select error(input_error)
    from (select null::varchar as input_error union all by name select * from {{ this }})
    where input_error is not null
{% endmacro %}
