afterspot:
  target: local
  outputs:
    local:
      type: duckdb
      path: "{{ env_var('AFTERSPOT_DATABASE', 'afterspot.duckdb') }}"
      threads: 2
      config_options:
        autoinstall_known_extensions: false
        # DuckDB would keep every table in up to 80% of the machine's memory, which the fits need.
        # The `memory_limit` setting replaces this.
        memory_limit: 3GB
      settings:
        TimeZone: UTC
        enable_progress_bar: false
