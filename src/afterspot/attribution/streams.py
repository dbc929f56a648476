"""Responses that share a lag curve and a background: one channel's, or all with a live key."""

from dataclasses import replace
from typing import Literal

import numpy as np

from afterspot.attribution import pairs
from afterspot.attribution.arrays import DAY_S, NONE, Airings, Floats, Ints, Responses
from afterspot.attribution.lags import LagBasis
from afterspot.attribution.people import DAY_PARTS, People
from afterspot.attribution.places import Places
from afterspot.attribution.rates import TINY, Evidence, Rates
from afterspot.attribution.sizes import Sizes
from afterspot.attribution.timeline import Timeline, background_terms

Kind = Literal["keyed", "unkeyed", "off_air"]


def _keys_name_stations(airings: Airings) -> bool:
    links = np.unique(np.c_[airings.key, airings.station][airings.key != NONE], axis=0)
    return len(links) == len(np.unique(links[:, 0]))


class Stream:
    """`rows` picks it out of the brand's responses."""

    def __init__(
        self,
        kind: Kind,
        rows: Ints,
        responses: Responses,
        airings: Airings,
        basis: LagBasis,
        timeline: Timeline,
    ) -> None:
        self.kind, self.rows, self.airings = kind, rows, airings
        self.basis, self.timeline = basis, timeline
        if kind == "off_air" or (kind == "keyed" and _keys_name_stations(airings)):
            # There is nothing left for demographics to tell, and they are dear.
            responses = replace(responses, demographics=responses.demographics[:, :0])
        self.responses = own = responses.take(rows)
        self.cell = timeline.cell_of(own.latest_s)
        grain_s = int(np.bincount(own.grain_s).argmax())
        # No airing's window may reach across a closure, since its exposure covers one span.
        self.is_open = timeline.open_cells(self.cell, shortest_s=basis.position.shape[1])
        self.exposure = basis.exposure(airings.aired_s, timeline.only(self.is_open), grain_s)
        if kind == "keyed":
            self.exposure[~np.isin(airings.key, own.key)] = 0
        self.places = Places(own.market, responses.market.max() + 1, self.cell, timeline)
        day_part = timeline.local_s[self.cell] % DAY_S * DAY_PARTS // DAY_S
        stations = airings.station.max(initial=0) + 1
        self.people = People(own.demographics, own.customer, day_part, stations)
        self.weight = np.ones(len(rows))
        self.last_rate = np.full(len(rows), np.inf)

    def start(self, sizes: Sizes, keyed_curve: Floats | None, with_tv: bool) -> None:
        """Set the rates to their first guesses."""
        self.undetected_tv = (0.0, 0.0)  # the total and variance of an effect too weak to trust
        self.left_out = np.ones(len(self.rows))
        has_background = self.kind != "keyed"
        guess = self.basis.first_guess if keyed_curve is None else np.log(keyed_curve)
        reach = sizes.size @ self.exposure @ np.exp(guess)
        self.rates = Rates(
            self.cell,
            self.timeline.cell_s,
            self.is_open,
            background_terms(self.timeline) if has_background else None,
            self.basis.terms(keyed_curve is not None) if with_tv and reach > 0 else None,
            guess + np.log(len(self.rows) / (1 + has_background) / (reach + TINY)),
            self.basis.late_steps,
        )

    @property
    def reach(self) -> Floats:
        """The responses that each airing would draw at size one."""
        return self.exposure @ self.rates.curve

    @property
    def background_odds(self) -> Floats:
        return self.places.background_odds * self.people.background_odds * self.left_out

    def evidence(self, sizes: Sizes) -> Evidence:
        exposure = sizes.size @ self.exposure
        return Evidence(self.tallies.pull, exposure, self.background_odds, self.weight)

    def share_out(
        self, sizes: Sizes, by_person: bool = False, listing: tuple[int, float] | None = None
    ) -> None:
        """Divide each response among its causes. `listing` is the room and floor for the shares."""
        own, airings, count = self.responses, self.airings, len(self.rows)
        room, floor = listing or (0, 0.0)
        groups = airings.groupings
        background = self.rates.background[self.cell] * self.background_odds
        self.tallies = pairs.Tallies(
            pull=np.zeros((count, self.basis.size)),
            rate=np.zeros(count),
            by_place=np.zeros((count, 3)),
            best=np.full(count, NONE),
            best_share=np.zeros(count),
            credit=np.zeros(len(groups)),
            credit_square=np.zeros(len(groups)),
            group_square=np.zeros(groups.max(initial=0) + 1),
            credit_doubt=np.zeros(len(groups)),
            revenue=np.zeros(len(groups)),
            people=np.zeros_like(self.people.leanings),
            listed_count=np.zeros(count, np.int64),
            listed_airing=np.zeros(room, np.int32),
            listed_share=np.zeros(room),
        )
        nothing = np.full(count, NONE)
        pairs.walk(
            pairs.ResponseTerms(
                own.latest_s,
                own.first,
                own.stop if self.rates.has_tv else own.first,
                own.key if self.kind == "keyed" else nothing,
                own.market,
                self.places.tv_odds,
                self.people.person,
                self.people.fold if by_person else nothing,
                np.nan_to_num(own.revenue),
                self.weight,
                background,
                self.last_rate,
            ),
            self.tallies,
            pairs.AiringTerms(
                airings.aired_s,
                self.basis.form,
                airings.key,
                airings.market,
                airings.station,
                sizes.size,
                sizes.own_pull,
                groups,
            ),
            self.basis.position,
            self.rates.curve,
            self.people.leanings,
            floor,
        )
        self.last_rate = self.tallies.rate + TINY
        self.by_place = self.tallies.by_place * (self.weight / self.last_rate)[:, None]
        self.tv = self.by_place.sum(axis=1)
        self.background = (self.weight - self.tv).clip(0)

    def leave_out(self) -> None:
        """Take half of each response's own influence out of its background.

        A flexible background bends towards every response, and would win the curve's tail from
        TV. With each response left out it is noisier than the truth, and would lose as much.
        """
        self.left_out = 1 / (1 + self.rates.leverage()[self.cell] * self.background / 2)

    def learn_people(self) -> None:
        clarity = (self.tallies.credit_square.sum() + 1) / (self.tallies.credit.sum() + 1)
        self.people.improve(self.tallies.people, self.background, clarity)
