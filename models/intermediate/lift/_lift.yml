models:
  - name: int_lift_airings
    description: One row per airing, with the times and amounts that the lift model reads.
  - name: int_airing_dimensions
    description: >
      One row per airing and dimension of `fct_lift_summary`, with the airing's value in it. An
      attribute named like a built-in dimension gets ` (log)` after its name.
  - name: int_airing_lift
    description: One row per airing, with its status, lift and bounds.
  - name: int_lift_totals
    description: >
      One row per brand, dimension and value: sums over its airings, and their intervals. `costed`
      counts only airings with both a cost and a lift. `relative` bounds are on its lift per unit
      of cost, over the brand's.
