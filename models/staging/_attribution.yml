models:
  - name: stg_responses
    description: >
      One row per response. `response_uid` is unique and stable; `response_id` is the user's label,
      which may be empty or repeat.
