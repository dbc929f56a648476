exposures:
  - name: report_page
    label: report.html
    type: dashboard
    description: The report that buyers read, as one file that needs no network.
    owner: &owner
      name: Afterspot
    depends_on: &report_marts
      - ref('dim_airings')
      - ref('dim_inputs')
      - ref('dim_run')
      - ref('fct_airing_audience')
      - ref('fct_airing_channel_lift')
      - ref('fct_airing_lift')
      - ref('fct_attribution_summary')
      - ref('fct_break_audience')
      - ref('fct_break_reach')
      - ref('fct_break_retention')
      - ref('fct_buy_list')
      - ref('fct_daily_responses')
      - ref('fct_geo_test_days')
      - ref('fct_geo_test_lift')
      - ref('fct_input_files')
      - ref('fct_input_rows')
      - ref('fct_lift_check')
      - ref('fct_lift_summary')
      - ref('fct_lift_timeline')
      - ref('fct_match_reasons')
      - ref('fct_match_thresholds')
      - ref('fct_response_attribution')
      - ref('fct_response_curve')
      - ref('fct_station_clock')
      - ref('fct_station_match')
      - ref('fct_traffic_gaps')
      - ref('fct_unknown_sources')
      - ref('fct_viewing_problems')

  - name: report_workbook
    label: report.xlsx
    type: analysis
    description: The report's summary and tables, as a workbook.
    owner: *owner
    depends_on: *report_marts

  - name: bi_database
    label: afterspot.duckdb
    type: application
    description: Every mart with its descriptions, for BI tools.
    owner: *owner
    depends_on:
      - ref('dim_airings')
      - ref('dim_inputs')
      - ref('dim_run')
      - ref('fct_ad_group_bins')
      - ref('fct_ad_group_controls')
      - ref('fct_ad_group_impact')
      - ref('fct_airing_audience')
      - ref('fct_airing_channel_lift')
      - ref('fct_airing_lift')
      - ref('fct_airing_responses')
      - ref('fct_attribution_checks')
      - ref('fct_attribution_summary')
      - ref('fct_audience_accuracy')
      - ref('fct_audience_curves')
      - ref('fct_break_audience')
      - ref('fct_break_reach')
      - ref('fct_break_retention')
      - ref('fct_buy_list')
      - ref('fct_daily_responses')
      - ref('fct_demographic_columns')
      - ref('fct_demographic_profiles')
      - ref('fct_geo_test_days')
      - ref('fct_geo_test_lift')
      - ref('fct_geo_test_markets')
      - ref('fct_imaginary_ad_error')
      - ref('fct_input_files')
      - ref('fct_input_rows')
      - ref('fct_lift_check')
      - ref('fct_lift_summary')
      - ref('fct_lift_timeline')
      - ref('fct_market_matches')
      - ref('fct_match_backtest')
      - ref('fct_match_reasons')
      - ref('fct_match_thresholds')
      - ref('fct_pair_model_calibration')
      - ref('fct_pair_model_coefficients')
      - ref('fct_pair_model_scores')
      - ref('fct_response_attribution')
      - ref('fct_response_credits')
      - ref('fct_response_curve')
      - ref('fct_response_lag_curve')
      - ref('fct_retention_forecast')
      - ref('fct_slot_match')
      - ref('fct_station_clock')
      - ref('fct_station_match')
      - ref('fct_traffic_gaps')
      - ref('fct_unknown_source_profiles')
      - ref('fct_unknown_sources')
      - ref('fct_viewing_problems')
      - ref('fct_year_over_year')
