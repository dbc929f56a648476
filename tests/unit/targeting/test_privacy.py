from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from afterspot.targeting import privacy
from afterspot.targeting.cells import NONE, Cells


def as_cells(rows):
    """Each row is a brand bitmask, a station, a daypart, a program and a number of customers."""
    brands, station, daypart, program, customers = np.array(rows).T
    bought = brands[:, None] >> np.arange(3) & 1 > 0
    daypart, program = (np.where(station == NONE, NONE, slot) for slot in (daypart, program))
    every, counts = np.ones(len(rows), bool), customers[:, None]
    return Cells(
        [], [], [], [], bought, station, program, daypart, every, every, customers, counts, counts
    )


def published_groups(cells):
    """A row for each published profile, marking the cells whose values it sums."""
    level = privacy.publishable_levels(cells)[:, 0]
    groups = [level >= privacy.BRAND, *(cells.bought.T & (level >= privacy.BRAND))]
    for station in set(cells.station) - {NONE}:
        here = cells.station == station
        groups.append(here & (level >= privacy.STATION))
        for slots, needed in ((cells.daypart, privacy.DAYPART), (cells.program, privacy.PROGRAM)):
            groups += [here & (slots == slot) & (level >= needed) for slot in set(slots) - {NONE}]
    return np.array(groups, float)


def can_isolate_a_few(groups, customers):
    """Whether some combination of the groups involves between one and four customers."""
    rank = np.linalg.matrix_rank(groups)
    return any(
        np.linalg.matrix_rank(np.delete(groups, few, axis=1)) < rank
        for size in range(1, 5)
        for few in combinations(np.flatnonzero(customers < 5), size)
        if customers[list(few)].sum() < 5
    )


LABEL = st.integers(NONE, 1)
ROW = st.tuples(st.integers(0, 7), LABEL, LABEL, LABEL, st.sampled_from([1, 2, 3, 4, 5, 6, 40]))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(ROW, min_size=2, max_size=14))
def test_no_combination_of_profiles_describes_fewer_than_five(rows):
    cells = as_cells(rows)
    assert not can_isolate_a_few(published_groups(cells), cells.customers)


def test_hiding_only_small_groups_would_not_be_enough():
    station_and_program = np.array([[1.0, 1], [1, 0]])
    assert can_isolate_a_few(station_and_program, np.array([10, 2]))


def levels(*rows):
    return privacy.publishable_levels(as_cells(rows))[:, 0].tolist()


def test_a_program_that_would_leave_two_over_is_hidden_and_its_station_kept():
    found = levels((1, 0, 0, 0, 30), (1, 0, 0, 1, 10), (1, 0, 1, 2, 2))
    assert found == [privacy.PROGRAM, privacy.STATION, privacy.STATION]


def test_a_few_customers_outside_every_published_station_are_left_out_of_the_brand():
    assert levels((1, 0, 0, 0, 5), (1, 1, 0, 0, 3)) == [privacy.PROGRAM, privacy.NOWHERE]
    assert levels((1, 0, 0, 0, 5), (1, 1, 0, 0, 3), (1, NONE, 0, 0, 2))[1:] == [privacy.BRAND] * 2


def test_small_overlaps_that_cannot_be_isolated_are_kept():
    rows = [(brand, station, 0, 0, 40) for brand in (1, 2) for station in (0, 1)]
    assert set(levels(*rows, (1, 2, 0, 0, 4), (2, 2, 0, 0, 1))) == {privacy.PROGRAM}
