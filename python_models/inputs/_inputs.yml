models:
  - name: loaded_inputs
    description: >
      Reads every input and writes it to the source `raw`. Its own rows are the account of that
      reading: one for each input, and one with a null `input` for the files that are no input.
    config:
      post_hook: "{{ afterspot.stop_on_input_error() }}"
