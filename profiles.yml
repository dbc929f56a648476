afterspot:
  target: local
  outputs:
    local:
      type: duckdb
      path: "{{ env_var('AFTERSPOT_DATABASE', 'afterspot.duckdb') }}"
      threads: 2
      config_options:
        autoinstall_known_extensions: false
      settings:
        TimeZone: UTC
        enable_progress_bar: false
