-- Hands dbt's vars to Python, which alone can read the data folder's afterspot.yml.
select
    {{ json_literal(project_vars()) }} as project_vars,
    {{ json_literal(command_line_vars()) }} as command_line_vars
