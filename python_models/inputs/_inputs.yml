models:
  - name: loaded_inputs
    description: >
      Reads every input and writes it to the source `raw`. Its own rows are the account of that
      reading, one row for each input.
    config:
      post_hook: "{{ afterspot.stop_on_input_error() }}"
