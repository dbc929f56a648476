afterspot:
  target: local
  outputs:
    local: &local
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
    # `afterspot build` deletes its database, which holds the raw inputs, and keeps this second one.
    afterspot_build:
      <<: *local
      attach:
        - path: "{{ env_var('AFTERSPOT_DATABASE', 'afterspot.duckdb') }}.reused"
          alias: reused
          type: duckdb
