import pytest

from afterspot.report import headlines, words

TOTAL = "update fct_lift_summary set {} where dimension = 'total';"
NO_PRICE = "cost_per_lift = null, target_cost_per_lift = null"


def said(folder):
    return " ".join(headlines(folder).split())


def test_each_brand_gets_its_own_totals_and_advice(marts, query):
    folder = marts()
    blocks = [" ".join(block.split()) for block in headlines(folder).split("\n\n")]
    totals = query(
        folder,
        "select brand, cost, lift, lift_lower, lift_upper, cost_per_lift from fct_lift_summary"
        " where dimension = 'total' order by brand",
    )

    for block, (brand, cost, lift, lower, upper, price) in zip(blocks[:2], totals, strict=True):
        assert block.startswith(brand)
        assert f"Cost {cost:,.2f} (100 airings)" in block
        assert f"lift {lift:,.0f} sessions (95% interval {lower:,.0f} to {upper:,.0f})" in block
        assert f"Cost per extra session {price:.2f}" in block
        assert "Placebo check Passed" in block
    more, less = blocks[0].split("Buy more")[1].split("Buy less")
    verdicts = query(
        folder,
        "select value, verdict from fct_lift_summary"
        f" where dimension = 'station' and brand = '{totals[0][0]}'",
    )
    assert {"buy more", "buy less"} <= {verdict for _, verdict in verdicts}
    for station, verdict in verdicts:
        assert (station in more, station in less) == (verdict == "buy more", verdict == "buy less")


def test_other_areas_get_a_line_each(marts):
    text = said(marts())

    assert "TV caused 40 orders, calls or sign-ups (32 to 50), 40% of all, at 50.00 each" in text
    assert "no clear change in the outcome, estimated at 120 (-30 to 270) or 12%" in text
    assert "overstate the panel's audience by about 25%" in text
    assert "Worth a test Untried stations by match: Untried TV" in text
    assert "immediate response only" in text
    assert "target" not in text
    assert not set(text) & set("$£€")


@pytest.mark.parametrize(
    ("changes", "expected", "absent"),
    [
        (
            TOTAL.format(f"lift_lower = -5, {NO_PRICE}"),
            "Unknown (the lift may be zero)",
            "TV brought",
        ),
        (
            TOTAL.format(f"lift = -50, lift_lower = -90, lift_upper = -10, {NO_PRICE}"),
            "lower than expected",
            "TV brought",
        ),
        ("update fct_lift_check set placebo_verdict = 'fail'", "not be measured reliably", "Buy "),
        (
            "update fct_lift_check set placebo_verdict = 'review'",
            "treat the lift with care",
            "Passed",
        ),
        ("update fct_lift_check set placebo_verdict = null", "Placebo check Not run", "Passed"),
        ("update fct_lift_summary set verdict = 'hold'", "stands out clearly", "Buy "),
        (TOTAL.format("target_cost_per_lift = 5"), "your target is 5.00", "Unknown"),
        ("update fct_attribution_summary set tv_responses_lower = 0.1", "been none", "50.00 each"),
        ("update dim_airings set cost = null, counted_cost = null", "Cost Not logged", "Cost 0"),
        ("update dim_run set interval_level = 0.8", "80% interval", "95%"),
        ("update dim_airings set brand = 'a' || chr(27) || '[2J'", "a [2J", "\x1b"),
    ],
)
def test_it_claims_no_more_than_the_marts_do(marts, changes, expected, absent):
    text = said(marts(changes))

    assert expected in text
    assert absent not in text


def test_it_says_when_orders_and_sessions_disagree(marts):
    text = said(
        marts("""
            update fct_lift_summary set verdict = if(value = 'A&E', 'buy more', 'hold');
            insert into fct_buy_list by name
            select '=1+1' as brand, 'A&E' as station, 'buy less' as recommendation,
                'order' as response_type
        """)
    )

    own = text.split("=1+1, ")[-1]
    assert "Buy less Stations by cost per response: A&E" in own
    assert "Buy more" not in own
    assert text.count("the advice is the opposite for A&E") == 1


def test_it_lists_what_needs_attention(marts):
    assert "Attention" not in said(marts())

    text = said(
        marts("""
            update fct_airing_lift set lift = null, status = 'outside_sessions'
            where airing_id in ('0', '2', '4');
            delete from fct_airing_lift where brand = '=1+1';
            update fct_lift_check set better_offset_h = -3;
            update fct_input_files set rejected_count = 7, duplicate_count = 0, spend = 90,
                stated_spend = 100 where input = 'spots';
            update fct_input_files set duplicate_count = 2 where input = 'sessions';
            insert into fct_input_files (source_file) values ('spost.csv');
            insert into fct_daily_responses (brand) values ('Acme Inc');
            insert into fct_viewing_problems (problem) values ('overlap'), ('backward');
            insert into fct_station_clock (brand, station, clock_error_s, clock_error_sd_s)
            values ('=1+1', 'Late TV', 45, 4), ('=1+1', 'Faint TV', 45, 40);
            insert into fct_traffic_gaps (brand, cause, starts_at, ends_at)
            values ('=1+1', 'outage', '2025-03-04 01:00:00Z', '2025-03-04 04:00:00Z');
        """)
    )

    for note in [
        "No lift was measured for 3 airings: aired outside",
        "100 airings: the brand has no sessions",
        "3 hours earlier than the log says",
        "7 rows of spots that could not be read",
        "2 rows of sessions that a later file repeats",
        "spots.csv (100.00 stated, 90.00 aired)",
        "Not read as any input: spost.csv",
        "Acme Inc Attention The log has no airings",
        "viewing and breaks: 2 rows",
        "corrected for Late TV (45 seconds late).",
        "3 hours in all, because of 1 outage",
    ]:
        assert note in text


def test_it_names_the_input_that_each_skipped_area_lacks(marts):
    folder = marts("update dim_inputs set is_given = true")

    skipped = said(folder).split("Skipped")[1]

    assert "geo tests no geo_tests audience no breaks station matches no customers" in skipped
    assert "lift" not in skipped
    assert "attribution" not in skipped
    assert str(folder / "report.html") in skipped


@pytest.mark.parametrize(
    ("show", "value", "text"),
    [
        (words.count, -0.02, "0"),
        (words.count, 2.44, "2.4"),
        (words.count, 12345.6, "12,346"),
        (words.money, 48211.15, "48,211.15"),
        (words.money, 0.0031, "0.0031"),
        (words.percent, -0.0001, "0.0%"),
    ],
)
def test_small_figures_keep_their_meaning(show, value, text):
    assert show(value) == text
