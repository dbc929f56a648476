import shutil

import duckdb
import pytest

from afterspot.simulate.marts import write_marts

# Two brands that sort in this order, and stations with names that mean something to a program.
BRANDS = ["</script><b>Acme", "=1+1"]
STATIONS = ["<script>", "</script>", "=1+1", "<img src=x onerror=alert(1)>", "A&E", "<r>&</r>"]
OTHER_AREAS = """
    set variable brand = '</script><b>Acme';
    insert into dim_inputs (input, is_given)
    values ('spots', true), ('sessions', true), ('viewing', false), ('responses', false);
    insert into fct_input_files by name
    select input, input || '.csv' as source_file, 200 as loaded_count, 0 as rejected_count
    from dim_inputs where is_given;
    insert into fct_daily_responses by name
    select getvariable('brand') as brand, date '2025-03-03' + n::int as responded_on,
        4 as tv_responses, 6 as background_responses, 0 as unknown_source_responses
    from range(10) as days (n);
    insert into fct_attribution_summary by name
    select getvariable('brand') as brand, unnest(['total', 'station']) as dimension,
        unnest(['total', '<script>']) as value, 100 as airing_count, 2000 as cost,
        40 as tv_responses, 32 as tv_responses_lower, 50 as tv_responses_upper, 0.4 as tv_share,
        50 as cost_per_response, 40 as cost_per_response_lower, 62.5 as cost_per_response_upper;
    insert into fct_geo_test_lift by name
    select getvariable('brand') as brand, '<b>Spring</b>' as test, 'ok' as status,
        date '2025-03-05' as starts_on, date '2025-03-06' as ends_on, 120 as lift,
        -30 as lift_lower, 270 as lift_upper, 1.12 as lift_ratio, 'inconclusive' as verdict;
    insert into fct_geo_test_days by name
    select getvariable('brand') as brand, '<b>Spring</b>' as test,
        date '2025-03-01' + n::int as date, 500 + 10 * n as actual, 500 as counterfactual
    from range(6) as days (n);
    insert into fct_station_match by name
    select getvariable('brand') as brand, 'Untried TV' as station, 0.5 as match_score,
        0.2 as match_score_lower, 0.8 as match_score_upper, 1 as match_rank, false as is_bought;
    insert into fct_buy_list by name
    select getvariable('brand') as brand, 'Untried TV' as station, 1 as buy_rank,
        'test' as recommendation, 'untried' as status, 'match' as evidence;
    insert into fct_airing_audience by name
    select brand, station, cost, 'ok' as status, 'panellists' as audience_unit, 80 as audience,
        75 as audience_lower, 85 as audience_upper, 100 as minute_audience
    from dim_airings;
    insert into fct_break_reach by name
    select 'b' as break_id, '</script>' as station, timestamptz '2025-03-04 01:00:00Z' as starts_at,
        'ok' as status, 100 as reach, 110 as minute_reach;
    insert into fct_break_audience by name
    select 'b' as break_id, n as second_offset, 100 - n / 4 as audience,
        audience - 2 as audience_lower, audience + 2 as audience_upper, 100 as minute_audience
    from range(120) as seconds (n);
"""


@pytest.fixture(scope="session")
def marts(tmp_path_factory):
    """Make a folder of simulated marts for every area, changed by the given SQL."""
    template = tmp_path_factory.mktemp("marts")
    # Ten days, over which New York's clocks go forward.
    write_marts(template, BRANDS, STATIONS, airings=200, minutes=14_400)
    with duckdb.connect(template / "afterspot.duckdb") as connection:
        connection.execute(OTHER_AREAS)

    def make(changes=""):
        folder = tmp_path_factory.mktemp("marts")
        shutil.copy(template / "afterspot.duckdb", folder)
        with duckdb.connect(folder / "afterspot.duckdb") as connection:
            connection.execute(changes)
        return folder

    return make


@pytest.fixture(scope="session")
def query():
    def run(folder, sql):
        with duckdb.connect(folder / "afterspot.duckdb", read_only=True) as connection:
            return connection.sql(sql).fetchall()

    return run
