import pandas as pd
import pytest

from afterspot.errors import InputError

WHEN = "2026-03-13 18:27:36"


def log(header, values, station="A"):
    return f"station,aired_at,{header}\n{station},{WHEN},{values}\n"


@pytest.mark.parametrize(
    ("header", "values", "code"),
    [
        ("Cost", "10 €", "EUR"),
        ("Cost (EUR)", "10", "EUR"),
        ("Cost,Currency", "$10,CAD", "CAD"),
        ("Cost,Currency", "10,sek", "SEK"),
        ("Cost", "$10 CAD", "CAD"),
    ],
)
def test_two_currencies_stay_apart_until_one_has_a_rate(read, header, values, code):
    files = {"spots/a.csv": log("Cost", "$5"), "spots/b.csv": log(header, values, "B")}
    assert read(files)["spots"].currency.tolist() == ["USD", code]
    orders = {"responses.csv": f"responded_at,revenue\n{WHEN},$9\n"}
    with pytest.raises(InputError, match=f"{code} in 'spots/b.csv'.*exchange_rates"):
        read(files | orders)
    loaded = read(files, inputs={"spots": {"exchange_rates": {code: 1.5}}})
    assert loaded["spots"].cost.tolist() == [5, 15]
    assert loaded["spots"].currency.dropna().tolist() == ["USD"]


def test_spellings_of_one_currency_are_not_mixed(read):
    files = {f"spots/{n}.csv": log("Cost", c, n) for n, c in enumerate(["$5", "US$5", "5USD", "5"])}
    assert read(files)["spots"].cost.sum() == 20


def test_another_currency_deep_in_a_large_file_is_found(read):
    orders = pd.DataFrame(
        {"responded_at": WHEN, "revenue": 5, "currency": ["USD"] * 3000 + ["EUR"]}
    )
    with pytest.raises(InputError, match="several currencies"):
        read({"responses.parquet": orders})


@pytest.mark.parametrize("header", ["Cost (CPM)", "Rate (per 1000)", "Response Rate"])
def test_a_ratio_is_not_the_cost(read, header):
    assert read({"spots.csv": log(header, "12.5")})["spots"].cost.isna().all()


def test_a_percentage_is_refused_as_a_cost(read):
    with pytest.raises(InputError, match="percentage"):
        read({"spots.csv": log("Rate", "1.5%")})


def test_commission_is_not_taken_from_a_net_cost(read):
    files = {"spots/a.csv": log("Gross,Net", "100,85"), "spots/b.csv": log("Gross", "100", "B")}
    assert read(files, inputs={"spots": {"commission": 0.15}})["spots"].cost.tolist() == [85, 85]


def test_a_total_is_converted_with_its_rows(read):
    text = log("Cost,Currency", "10,EUR") + "Total,,10,"
    loaded = read({"spots.csv": text}, inputs={"spots": {"exchange_rates": {"EUR": 2}}})
    assert loaded.files["spots.csv"]["stated_spend"] == 20
