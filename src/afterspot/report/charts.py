"""Plotly figures as plain data. What all charts share is in assets/page.js."""

import html
from typing import Any

from afterspot.report.marts import Row

Trace = dict[str, Any]

TV = "#e8590c"
TV_TINT = "rgba(232, 89, 12, 0.18)"
INK = "#1d3557"
GREY = "#a9b4c0"
UNKNOWN = "#7048e8"


def label(text: str) -> str:
    """Plotly reads tags in labels, so a user's text is escaped."""
    return html.escape(text, quote=False)


def figure(traces: list[Trace], x_axis: Row, y_axis: Row, **layout: Any) -> dict[str, Any]:
    axes = {
        name: {**axis, "title": {"text": axis.get("title", "")}}
        for name, axis in [("xaxis", x_axis), ("yaxis", y_axis)]
    }
    return {"data": traces, "layout": axes | layout}


def line(rows: list[Row], key: str, name: str, color: str, **style: Any) -> Trace:
    """Rows hold their horizontal place in `x`."""
    return {**_points(rows, key), "name": name, "mode": "lines", "line": {"color": color, **style}}


def bars(rows: list[Row], key: str, name: str, color: str) -> Trace:
    return {**_points(rows, key), "name": name, "type": "bar", "marker": {"color": color}}


def band(rows: list[Row], key: str, level: str) -> list[Trace]:
    lower = line(rows, f"{key}_lower", "Interval from", TV, width=0)
    upper = line(rows, f"{key}_upper", f"{level} interval", TV, width=0)
    return [
        lower | {"showlegend": False, "hoverinfo": "skip"},
        upper | {"fill": "tonexty", "fillcolor": TV_TINT, "hoverinfo": "skip"},
    ]


def shade(start: Any, end: Any, name: str) -> dict[str, Any]:
    """A labelled stretch of the horizontal axis."""
    return {
        "type": "rect",
        "x0": start,
        "x1": end,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "layer": "below",
        "fillcolor": TV_TINT,
        "opacity": 0.6,
        "line": {"width": 0},
        "label": {"text": label(name), "textposition": "bottom center"},
    }


def _points(rows: list[Row], key: str) -> Trace:
    return {
        "x": [row["x"] for row in rows],
        "y": [None if row[key] is None else float(f"{row[key]:.6g}") for row in rows],
    }
