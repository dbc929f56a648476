import duckdb
import numpy as np
import pandas as pd
import pytest

from afterspot.errors import InputError
from afterspot.targeting import catalogue

RNG = np.random.default_rng(0)
SIZE = 2_000


def some(*values):
    return RNG.choice(np.array(values, object), SIZE).tolist()


def read(columns, population=None, audiences=None):
    """Return the catalogue, and the connection in which `customers` and `audiences` stand."""
    connection = duckdb.connect()
    rows = np.arange(SIZE)
    own = {"customer_row": rows, "customer_id": rows.astype(str), "postal_code": "0", "brand": "a"}
    for name, frame in {
        "customers": own | columns,
        "areas": {"postal_code": ["1"]},
        "population": population or {"source_row": [1]},
        "audiences": {"station": ["A", "B"], "audience_size": np.nan} | (audiences or {}),
    }.items():
        connection.from_df(pd.DataFrame(frame)).create(name)
    ids = connection.sql("select customer_row, customer_id, brand as listed_brand from customers")
    customers, *others = map(connection.table, ["customers", "areas", "population", "audiences"])
    found = catalogue.list_demographics(connection, customers, ids, *others)
    return found.to_pandas(), connection


@pytest.mark.parametrize(
    "header",
    ["name", "First Name", "lastName", "E-mail", "EMAIL_ADDRESS", "phone2", "mobile", "ssn", "zip",
     "household_id", "Loyalty Number", "address_line_1", "date_of_birth", "latitude"],
)  # fmt: skip
def test_identifiers_are_known_by_name(header):
    found, _ = read({header: RNG.integers(2, 9, SIZE)})
    assert found["status"].tolist() == ["identifier_by_name"]


@pytest.mark.parametrize(
    "values",
    [
        some("a@example.com", "b@example.org"),
        some("(206) 555-0100", "206.555.0101", "+44 20 7946 0000"),
        RNG.integers(2_000_000_000, 9_000_000_000, SIZE),
        RNG.integers(2_000_000_000, 9_000_000_000, SIZE).astype(float),
        RNG.permutation(SIZE) + 50_000,
        RNG.integers(10_000_000, 99_999_999, SIZE),
        some("123-45-6789", "987-65-4321"),
        some("Mary Smith", "John Doe", "Wei Zhang"),
        some("Olivia", "Liam", "Jack", "Dagny", "Henry"),
        some("Nguyen", "Haddad", "Brown", "Lee", "Müller"),
        some("555-0100", "555-0101", "867 5309"),
        5_550_100 + RNG.integers(100, size=SIZE),
        np.r_[0, 0, RNG.integers(20_000_000, 99_999_999, SIZE // 2 - 1).repeat(2)],
        1_600_041_600 + 86_400 * RNG.integers(900, size=SIZE),
        some("12 Elm Street", "7 Oak Ave"),
        some("02134", "00601", "10001"),
    ],
)
def test_identifiers_are_known_by_content(values):
    found, _ = read({"field": values})
    assert found["status"].tolist() == ["identifier_by_content"]


def test_demographics_that_resemble_identifiers_are_kept():
    found, _ = read(
        {
            "has_email": some("Y", "N"),
            "phone_type": some("landline", "cell"),
            "number_of_children": RNG.integers(4, size=SIZE),
            "PCOWNERID": RNG.integers(3, size=SIZE),
            "home_value": RNG.lognormal(13, 0.6, SIZE).round(),
            "income_band": some("50000-74999", "75000-99999", "100000+"),
            "state": some("Virginia", "Georgia", "Maryland"),
            "home city": some("San Jose", "St. Paul", "Ann Arbor", "Austin"),
            "county_name": some("Johnson", "Wilson", "Cook"),
            "ethnicity": some("White", "Black", "Asian"),
            "trade": some("Cook", "Baker", "Farmer", "Nurse"),
            "age_band": some("00-17", "18-34", "35+"),
            "rent_band": some("0-499", "500-1000", "1001+"),
            "income_in_won": RNG.lognormal(17.9, 0.8, SIZE).round(-3),
        }
    )
    assert set(found["status"]) == {"used"}


def test_a_stray_identifier_does_not_become_a_category():
    found, _ = read({"heard": some(*["tv", "radio", "friend"] * 6, "pat@example.com")})
    assert found["demographic"].tolist() == ["heard=friend", "heard=radio", "heard=tv"]


def test_each_column_left_out_says_why():
    found, _ = read(
        {
            "flat": 0.1,
            "sparse": [1.0, 2, 3, 4] + [None] * (SIZE - 4),
            "notes": [f"note {index}" for index in range(SIZE)],
            "joined": some("2020-01-31", "2021-05-06"),
        },
        population={"height": RNG.random(50)},
    )
    assert dict(zip(found["header"], found["status"], strict=True)) == {
        "flat": "constant",
        "sparse": "too_few_values",
        "notes": "too_many_categories",
        "joined": "date",
        "height": "unmatched",
    }


def test_text_is_read_as_numbers_flags_and_categories_whatever_it_says():
    header = 'pet"; drop table customers; -- {{ x }}'
    found, connection = read(
        {
            "income": ["$1,000", " 3000", "n/a", "inf"] * 500,
            "owner": ["Yes", "no", "N", ""] * 500,
            header: ["o'wl", "Cat", "cat", "dog"] * 499 + ["okapi"] * 4,
            "wild": [1.0, 3.0, np.inf, np.nan] * 500,
        }
    )
    means = dict(zip(found["demographic"], found["mean"], strict=True))
    assert means == pytest.approx(
        {"income": 2000, "owner": 1 / 3, "wild": 2}
        | {f"{header}=cat": 0.499, f"{header}=dog": 0.2495, f"{header}=o'wl": 0.2495}
    )
    for z_sql in found["z_sql"]:
        query = f"select avg({z_sql}), stddev_pop({z_sql}) from customers as people"
        assert connection.sql(query).fetchall() == [pytest.approx((0, 1), abs=1e-5)]


def test_other_inputs_may_spell_the_same_demographics_differently():
    found, connection = read(
        {"Owns Home": some("Y", "N"), "gender": some("F", "M"), "age": RNG.normal(50, 9, SIZE)},
        population={"owns_home": [True, False, False, False] * 5},
        audiences={"OWNS_HOME": ["1%", "0.5%"], "gender: M": [70, 45], "age": [31.5, 60]},
    )
    used = found.dropna(subset="position").set_index("demographic")
    assert used["reference"].tolist() == ["population", "customers", "customers"]
    assert used.loc["Owns Home", "mean"] == 0.25
    given = connection.sql(f"select {', '.join(used['audience_sql'])} from audiences").fetchall()
    assert given == [pytest.approx((0.01, 31.5, 0.3)), pytest.approx((0.005, 60, 0.55))]


def test_too_many_demographics_are_refused(monkeypatch):
    monkeypatch.setattr(catalogue, "MAX_DEMOGRAPHICS", 2)
    with pytest.raises(InputError, match="3 demographics"):
        read({"pet": some("cat", "dog", "fish")})
