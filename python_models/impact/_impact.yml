models:
  - name: window_fits
    description: >
      One row per ad group or imaginary ad: its status, the controls chosen for it, and
      CausalImpact's counterfactual for each of its bins.
    config:
      post_hook: "{{ afterspot.drop_unwanted(ref('int_windows')) }}"
  - name: forest_predictions
    description: >
      One row per airing in a group ad, with each measure as the brand's random forest predicts it.
      A brand with too few individual ads has no rows.
