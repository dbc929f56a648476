// The zoomable timeline. It holds every minute and airing, and draws only what the view can show.
// Times are seconds on the local clock, handled as UTC so that the reader's own zone never applies.

const MOST_POINTS = 700;
const MOST_DOTS = 1000;
const LISTED_AIRINGS = 6;
const SHORTEST_VIEW_S = 300;
const STEP_NAMES = {
  60: "minute", 120: "2 minutes", 300: "5 minutes", 900: "15 minutes", 1800: "30 minutes",
  3600: "hour", 10800: "3 hours", 21600: "6 hours", 86400: "day", 604800: "week",
};

const digits = (least, most) =>
  new Intl.NumberFormat("en-US", { minimumFractionDigits: least, maximumFractionDigits: most }).format;
const [whole, tenths, money] = [digits(0, 0), digits(0, 1), digits(2, 2)];
const count = (value) => (Math.abs(value) < 10 ? tenths : whole)(value);
const moment = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium", timeZone: "UTC" }).format;
const toStamp = (seconds) => new Date(seconds * 1000).toISOString().slice(0, 19);
// Plotly leaves out a time's trailing zeros.
const fromStamp = (stamp) => Date.parse(`${stamp}${"0000-01-01 00:00:00".slice(stamp.length)}Z`.replace(" ", "T")) / 1000;
// Plotly reads tags in labels.
const asLabel = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

// The reverse of `_pack` in timeline.py.
async function unpack(columns) {
  const unpacked = {};
  for (const [name, { origin, resolution, codes }] of Object.entries(columns)) {
    const bytes = new Uint8Array(await (await inflate(codes)).arrayBuffer());
    const size = bytes.length / 4;
    let level = 0;
    unpacked[name] = new Float64Array(size).map((_, i) => {
      const code = (bytes[i] | (bytes[size + i] << 8) | (bytes[2 * size + i] << 16) | (bytes[3 * size + i] << 24)) >>> 0;
      level += (code & 1 ? 1 : -1) * (code >>> 1);
      return code ? origin + level * resolution : NaN;
    });
  }
  return unpacked;
}

// Sessions in view, in steps of a round length. A partly missing step is scaled up from the rest.
function sessionsIn({ series, start_s, step_s }, from, to) {
  const fits = (length) => length % step_s === 0 && (to - from) / length <= MOST_POINTS;
  const length = Object.keys(STEP_NAMES).map(Number).find(fits) ?? step_s * Math.ceil((to - from) / MOST_POINTS / step_s);
  const phase = start_s % step_s;
  const view = { unit: STEP_NAMES[length] ?? `${length / 60} minutes`, x: [], actual: [], baseline: [], tv: [] };
  for (let at = Math.floor((from - phase) / length - 1) * length + phase; at < to + length; at += length) {
    const [first, end] = [at, at + length].map((time) => Math.max(0, (time - start_s) / step_s));
    view.x.push(toStamp(at + length / 2));
    for (const [name, values] of Object.entries(series)) {
      const known = values.subarray(first, end).filter((value) => !Number.isNaN(value));
      view[name].push(known.length ? (known.reduce((a, b) => a + b) / known.length) * (length / step_s) : null);
    }
  }
  return view;
}

function describe({ airings, names, level }, i) {
  const [lift, cost] = [airings.lift[i], airings.cost[i]];
  const interval = `${count(lift - airings.below[i])} to ${count(lift + airings.above[i])}`;
  return [
    [names.station[airings.station[i]], names.creative[airings.creative[i]]].filter(Boolean).join(", "),
    moment(airings.at_s[i] * 1000) + (Number.isNaN(cost) ? "" : `, cost ${money(cost)}`),
    Number.isNaN(lift) ? "Not measured" : `${count(lift)} extra sessions (${level} interval ${interval})`,
  ];
}

function traces(timeline, view, dots) {
  const { at_s, lift, below, above } = timeline.airings;
  const line = (name, y, style, more) => ({
    name, x: view.x, y, mode: "lines", line: style, hovertemplate: `${name}: %{y:,.1~f}<extra>%{x}</extra>`, ...more,
  });
  const withTv = view.baseline.map((value, i) => (value === null ? null : value + view.tv[i]));
  const ofDots = (values) => dots.map((i) => values[i] || 0);
  // A fill would bridge a gap, so the lift's two edges meet at zero there.
  const edge = (y, more) => line("", y.map(Number), { width: 0 }, { showlegend: false, hoverinfo: "skip", hovertemplate: null, ...more });
  return [
    edge(view.baseline),
    edge(withTv, { fill: "tonexty", fillcolor: "rgba(232, 89, 12, 0.25)" }),
    line("Actual sessions", view.actual, { color: "#8793a1", width: 1.2 }),
    line("Baseline plus lift", withTv, { color: "#e8590c", width: 1.5 }),
    line("Baseline", view.baseline, { color: "#1d3557", width: 1.5 }),
    {
      name: "Airings", yaxis: "y2", mode: "markers", hoverinfo: "text", customdata: dots, cliponaxis: false,
      x: ofDots(at_s).map(toStamp),
      y: ofDots(lift),
      text: dots.map((i) => describe(timeline, i).map(asLabel).join("<br>")),
      error_y: { visible: dots.length <= 80, array: ofDots(above), arrayminus: ofDots(below), width: 0, color: "#f3b48e" },
      marker: {
        color: "#e8590c", size: dots.length > 80 ? 4 : 9,
        symbol: dots.map((i) => (Number.isNaN(lift[i]) ? "x-thin-open" : "circle")),
      },
    },
  ];
}

async function startTimeline(figure, packed) {
  const timeline = { ...packed, series: await unpack(packed.series), airings: await unpack(packed.airings) };
  const { at_s, lift } = timeline.airings;
  const size = (i) => (Number.isNaN(lift[i]) ? -1e18 : lift[i]);
  const largestFirst = [...at_s.keys()].sort((a, b) => size(b) - size(a));
  const everything = [packed.start_s, packed.start_s + timeline.series.actual.length * packed.step_s];
  const node = figure.querySelector(".plot");
  let middle, span;

  function show(from, to) {
    span = Math.min(Math.max(to - from, SHORTEST_VIEW_S), everything[1] - everything[0]);
    middle = Math.min(Math.max((from + to) / 2, everything[0] + span / 2), everything[1] - span / 2);
    [from, to] = [middle - span / 2, middle + span / 2];
    const view = sessionsIn(timeline, from, to);
    const inView = largestFirst.filter((i) => at_s[i] >= from && at_s[i] <= to);
    figure.querySelector(".status").textContent = [
      `Airings in view: ${whole(inView.length)}, at their logged times.`,
      inView.length > MOST_DOTS ? `Zoom in to see more than the ${whole(MOST_DOTS)} largest.` : "",
      packed.left_out ? `The smallest ${whole(packed.left_out)} were left out, to keep this file small.` : "",
    ].join(" ");
    figure.querySelector(".airings").replaceChildren(
      ...inView.slice(0, LISTED_AIRINGS).map((i) =>
        element("button", { onclick: () => showAiring(i) }, ...describe(timeline, i).map((line) => element("span", {}, line))),
      ),
    );
    return plot(node, traces(timeline, view, inView.slice(0, MOST_DOTS)), {
      hovermode: "closest",
      // On a touch screen a drag must scroll the page.
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
      xaxis: { type: "date", range: [from, to].map(toStamp), fixedrange: false, anchor: "y2" },
      yaxis: { domain: [0.36, 1], rangemode: "tozero", title: { text: `Sessions per ${view.unit}` } },
      yaxis2: axis({ domain: [0, 0.29], tickformat: ",~r", rangemode: "tozero", title: { text: "Airing's lift" } }),
    });
  }

  function showAiring(i) {
    const margin = Math.max(300, 2 * packed.step_s);
    show(at_s[i] - margin, at_s[i] + 3 * margin);
  }

  await show(...everything);
  node.on("plotly_relayout", (change) => "xaxis.range[0]" in change && show(...node.layout.xaxis.range.map(fromStamp)));
  node.on("plotly_click", ({ points: [point] }) => point.customdata !== undefined && showAiring(point.customdata));
  // Each move gives the new view's ends, in spans from the middle of the old one.
  const moves = { earlier: [-1.25, -0.25], later: [0.25, 1.25], in: [-1 / 8, 1 / 8], out: [-2, 2], all: [-1e7, 1e7] };
  for (const button of all("[data-move]", figure)) {
    button.onclick = () => show(...moves[button.dataset.move].map((spans) => middle + spans * span));
  }
}
