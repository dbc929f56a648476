models:
  - name: settings
    description: >
      One row: the checked settings, a column each, for SQL models to join. `timezone` is UTC when
      unset and `control_channels` is in lower case. Python models read `as_json`.
    config:
      post_hook: "{{ afterspot.stop_on_input_error() }}"
