// Turns the figures of figures.py into ECharts' options, for the present width and colours.

const FONT_SIZE = 12;
const MOST_TIP_LINES = 14;

function colourOf(colour = 0) {
  const variable = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
  if (typeof colour === "string") return variable(colour);
  const palette = variable("palette").split(/\s+/);
  return palette[colour % palette.length];
}

const plain = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const compact = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, notation: "compact" });

function written(number, unit = "", format = plain) {
  const tiny = number !== 0 && Math.abs(number) < 1e-3;
  return (tiny ? Number(number.toPrecision(3)).toExponential() : format.format(number)) + unit;
}

// An element, and not markup, so that names stay text.
function tip(...lines) {
  return Object.assign(document.createElement("div"), { className: "tip", textContent: lines.join("\n") });
}

function axisOf(kind, axis, more = {}) {
  const [muted, rule] = [colourOf("muted"), colourOf("rule")];
  return {
    type: kind,
    name: axis.label,
    nameLocation: "middle",
    nameGap: 26,
    nameTextStyle: { color: muted },
    axisLine: { onZero: false, lineStyle: { color: rule } },
    axisTick: { show: false },
    splitLine: { lineStyle: { color: rule } },
    ...more,
    axisLabel: { color: muted, hideOverlap: true, ...more.axisLabel },
  };
}

function numberAxis(axis, more = {}) {
  const [min, max] = axis.span ?? [more.min, more.max];
  const formatter = (number) => written(number, axis.unit, compact);
  const ends = axis.span ? undefined : more.axisLabel;
  return axisOf(axis.log ? "log" : "value", axis, { scale: true, ...more, min, max, axisLabel: { formatter, ...ends } });
}

function rowAxis(names, width) {
  const axisLabel = { color: colourOf("ink"), width: Math.min(260, 0.36 * width), overflow: "truncate" };
  return axisOf("category", {}, { data: names, inverse: true, splitLine: { show: false }, axisLabel });
}

// Empty series, which give the legend its entries.
function keyOf(key, used) {
  const present = new Set(used);
  return Object.entries(key).filter(([name]) => present.has(name)).map(([name, colour]) => ({ name, color: colourOf(colour) }));
}

function coloursOf(key) {
  return new Map(Object.entries(key).map(([name, colour]) => [name, colourOf(colour)]));
}

// Each takes a figure and the width, and returns its key, its height without that, and its options.
const kinds = {
  line({ x, y, lines, marks, small }) {
    const placed = ([a, b]) => [a, b === null ? null : Math.max(b, y.floor ?? -Infinity)];
    [x, y] = [x, y].map((axis, side) => ({ ...axis, log: axis.log && isWide(lines, (at) => placed(at)[side]) }));
    const opacity = Math.min(0.15, 0.5 / lines.length);
    const series = [];
    for (const { label, points, colour, style = "bold", band } of lines) {
      const color = colourOf(colour);
      if (band) series.push(bandOf(label, points, band, placed, { fill: color, opacity }));
      const dashed = style === "dashed" || colour >= 12;
      series.push({
        type: "line",
        name: label,
        data: points.map(placed),
        color,
        showSymbol: points.length === 1,
        symbol: "circle",
        lineStyle: { width: style === "bold" ? 2.2 : 1.2, opacity: style === "faint" ? 0.4 : 1, type: dashed ? "dashed" : "solid" },
        emphasis: { disabled: true },
      });
    }
    const straight = x.log ? Math.log : Number;
    const ends = lines.flatMap(({ points }) => [points[0][0], points.at(-1)[0]]).map(straight);
    const middle = (Math.min(...ends) + Math.max(...ends)) / 2;
    series.push({
      type: "scatter",
      z: 5,
      symbolSize: 9,
      label: { show: true, color: colourOf("ink"), textBorderColor: colourOf("paper"), textBorderWidth: 3, formatter: ({ name }) => name },
      labelLayout: { hideOverlap: true },
      data: marks.map(({ label, at, colour }) => ({
        name: label,
        value: placed(at),
        itemStyle: { color: colourOf(colour), opacity: 1 },
        label: { position: straight(at[0]) > middle ? "left" : "right" },
      })),
    });
    const named = lines.filter(({ style }) => style !== "faint");
    const formatter = ([{ axisValue }]) => {
      const told = [...named, ...lines.filter((line) => !named.includes(line))];
      const figures = told.map((line) => [line.label, valueAt(line.points, axisValue)]).filter(([, value]) => value !== null);
      const shown = figures.slice(0, MOST_TIP_LINES).map(([label, value]) => `${label}: ${written(value, y.unit)}`);
      return tip(`${x.label}: ${written(axisValue)}`, ...shown);
    };
    const fitted = { min: "dataMin", max: "dataMax", splitLine: { show: false }, axisLabel: { showMinLabel: Boolean(x.log), showMaxLabel: Boolean(x.log) } };
    return {
      key: named.map(({ label, colour }) => ({ name: label, color: colourOf(colour) })),
      height: small ? 200 : 270,
      xAxis: numberAxis(x, fitted),
      yAxis: numberAxis(y),
      series,
      tooltip: { trigger: "axis", formatter },
    };
  },

  bar({ axis, bars }, width) {
    const figure = ({ mean, high }) => written(mean, axis.unit) + (high === null ? "" : ` ±${written(Number((high - mean).toPrecision(2)))}`);
    const stroke = colourOf("ink");
    const whisker = (_, api) => {
      const [[x1, y1], [x2]] = [1, 2].map((end) => api.coord([api.value(end), api.value(0)]));
      const points = [[x1, y1 - 4], [x1, y1 + 4], [x1, y1], [x2, y1], [x2, y1 - 4], [x2, y1 + 4]];
      return { type: "polyline", shape: { points }, style: { stroke, fill: "none" } };
    };
    const names = rowAxis(bars.map(({ label }) => label), width);
    return {
      height: 50 + 28 * bars.length,
      xAxis: numberAxis(axis, { scale: false, splitNumber: width < 500 ? 2 : 5 }),
      yAxis: [names, { ...rowAxis(bars.map(figure), width), position: "right" }],
      series: [
        { type: "bar", barWidth: 18, data: bars.map(({ mean, colour }) => ({ value: mean, itemStyle: { color: colourOf(colour) } })) },
        {
          type: "custom",
          z: 5,
          silent: true,
          renderItem: whisker,
          encode: { y: 0, x: [1, 2] },
          data: bars.map(({ low, high }, row) => [row, low, high]).filter(([, low]) => low !== null),
        },
      ],
      tooltip: { formatter: ({ dataIndex }) => tip(`${bars[dataIndex].label}: ${figure(bars[dataIndex])}`) },
    };
  },

  network({ key, nodes, arrows }, width) {
    const colours = coloursOf(key);
    const named = nodes.length <= 40;
    const inside = named && nodes.every(({ name }) => name.length <= 3);
    const label = inside
      ? { color: colourOf("paper"), fontWeight: 600 }
      : { color: colourOf("ink"), position: "bottom", width: 90, overflow: "truncate", textBorderColor: colourOf("paper"), textBorderWidth: 3 };
    const side = named && !inside ? 48 : 16;
    const data = nodes.map(({ name, at, kind, tip }, id) => ({
      id: String(id), name, tip, x: at[0] * (width / 2 - side), y: at[1] * 110, itemStyle: { color: colours.get(kind) ?? colourOf() },
    }));
    const places = new Map(nodes.map(({ name }, place) => [name, place]));
    const links = arrows.map(([from, to, kind, tip]) => ({
      source: places.get(from), target: places.get(to), tip, lineStyle: { color: colours.get(kind), type: kind === "down" ? "dashed" : "solid" },
    }));
    return {
      key: keyOf(key, [...arrows.map((arrow) => arrow[2]), ...nodes.map(({ kind }) => kind)]),
      height: 280,
      series: [{
        type: "graph",
        data,
        links,
        left: side, right: side, height: 220, bottom: 36,
        nodeScaleRatio: 0,
        symbolSize: inside ? (nodes.length <= 20 ? 26 : 20) : named ? 14 : 6,
        edgeSymbol: ["none", named ? "arrow" : "none"],
        edgeSymbolSize: 7,
        lineStyle: { width: named ? 1.4 : 0.7, opacity: 1, curveness: named ? 0.08 : 0 },
        label: { show: named, formatter: ({ name }) => name, ...label },
      }],
      tooltip: { formatter: ({ data }) => tip(data.tip) },
    };
  },

  timeline({ key, axis, lanes, spells }, width) {
    const colours = coloursOf(key);
    const renderItem = ({ dataIndex }, api) => {
      const [lane, start, end, kind] = spells[dataIndex];
      const [[x, y], [until]] = [api.coord([start, lane]), api.coord([end, lane])];
      const style = { fill: colours.get(kind) };
      if (start === end) return { type: "circle", shape: { cx: x, cy: y + (kind === "recovery" ? 3 : -3), r: 4 }, style };
      return { type: "rect", shape: { x, y: y - 7, width: until - x, height: 14 }, style };
    };
    const formatter = ({ dataIndex }) => {
      const [, start, end, , words] = spells[dataIndex];
      return tip(words, `${written(start)}${start === end ? "" : ` to ${written(end)}`} s`);
    };
    return {
      key: keyOf(key, spells.map((spell) => spell[3])),
      height: 50 + 18 * lanes.length,
      xAxis: numberAxis(axis, { splitNumber: width < 500 ? 3 : 8 }),
      yAxis: rowAxis(lanes, width),
      series: [{ type: "custom", progressive: 0, renderItem, encode: { y: 0, x: [1, 2] }, data: spells.map((spell) => spell.slice(0, 3)) }],
      tooltip: { formatter },
    };
  },

  cell({ key, across, columns, rows, cells }, width) {
    const [colours, ink] = [coloursOf(key), colourOf("ink")];
    const data = cells.flatMap((row, y) => row.map((_, x) => [x, y]));
    const cellAt = (index) => cells[data[index][1]][data[index][0]];
    const renderItem = ({ dataIndex }, api) => {
      const [kind, strength, words] = cellAt(dataIndex);
      const [[x, y], size] = [api.coord(data[dataIndex]), api.size([1, 1])];
      const [wide, high] = size.map((side) => side - (Math.min(...size) > 10 ? 1.5 : 0));
      const text = high < 14 ? "" : wide >= 44 ? words : wide >= 9 && words.endsWith("✕") ? "✕" : "";
      return {
        type: "rect",
        shape: { x: x - wide / 2, y: y - high / 2, width: wide, height: high },
        style: { fill: colours.get(kind), fillOpacity: 0.06 + 0.6 * strength },
        ...(text && { textContent: { style: { text, fill: ink, fontSize: FONT_SIZE } }, textConfig: { position: "inside" } }),
      };
    };
    const formatter = ({ dataIndex }) => {
      const [[x, y], [kind, , words]] = [data[dataIndex], cellAt(dataIndex)];
      return tip(`node ${rows[y]}, ${across} ${columns[x]}`, `${kind}: ${words}`);
    };
    const turned = across === "feature" && width / columns.length < 120;
    const axisLabel = turned ? { rotate: width / columns.length < 30 ? 90 : 40, interval: 0 } : {};
    return {
      key: keyOf(key, cells.flat().map((cell) => cell[0])),
      height: (turned ? 130 : 50) + Math.max(2, Math.min(24, 480 / rows.length)) * rows.length,
      xAxis: axisOf("category", { label: turned ? "" : across }, { data: columns, splitLine: { show: false }, axisLabel }),
      yAxis: rowAxis(rows, 0.6 * width),
      series: [{ type: "custom", progressive: 0, renderItem, data }],
      tooltip: { formatter },
    };
  },

  map({ key, roads, dots }, width) {
    const colours = coloursOf(key);
    const corners = Object.values(roads).flat(2);
    const [xs, ys] = [0, 1].map((side) => corners.reduce(([low, high], at) => [Math.min(low, at[side]), Math.max(high, at[side])], [Infinity, -Infinity]));
    const margin = 16;
    const metres = Math.max((xs[1] - xs[0]) / (width - 2 * margin), (ys[1] - ys[0]) / 380, 0.1);
    const height = Math.max(120, (ys[1] - ys[0]) / metres + 2 * margin);
    const around = ([low, high], pixels) => ({ type: "value", show: false, min: (low + high - pixels * metres) / 2, max: (low + high + pixels * metres) / 2 });
    const series = Object.entries(roads).map(([kind, shapes]) => ({
      type: "line",
      silent: true,
      showSymbol: false,
      data: shapes.flatMap((shape) => [...shape, [null, null]]),
      lineStyle: colours.has(kind) ? { color: colours.get(kind), width: 2.5 } : { color: colourOf("unheard"), width: 1 },
    }));
    const data = dots.map(({ at, kind, tip, size }) => ({ value: at, tip, symbolSize: 7 + 19 * size, itemStyle: { color: colours.get(kind), opacity: 0.9 } }));
    return {
      key: keyOf(key, [...Object.keys(roads), ...dots.map(({ kind }) => kind)]),
      height,
      grid: { left: 0, right: 0, top: undefined, bottom: 0, height, outerBoundsMode: "none" },
      xAxis: around(xs, width),
      yAxis: around(ys, height),
      series: [...series, { type: "scatter", z: 5, data }],
      tooltip: { formatter: ({ data }) => tip(data.tip) },
    };
  },
};

// A logarithmic axis has a mark only at each power of ten.
function isWide(lines, figureOf) {
  const figures = lines.flatMap(({ points }) => points.map(figureOf)).filter((figure) => figure > 0);
  return Math.max(...figures) > 20 * Math.min(...figures);
}

function bandOf(name, points, band, placed, style) {
  const rows = points.map(([at], index) => [at, ...band[index].map((end) => placed([at, end])[1])]).filter((row) => !row.includes(null));
  const outline = [...rows.map(([at, low]) => [at, low]), ...rows.map(([at, , high]) => [at, high]).reverse()];
  const renderItem = ({ dataIndex }, api) =>
    dataIndex ? null : { type: "polygon", shape: { points: outline.map((at) => api.coord(at)) }, style };
  return { type: "custom", name, color: style.fill, silent: true, renderItem, encode: { x: 0, y: [1, 2] }, data: rows };
}

// Between its two nearest points, since each line has points of its own.
function valueAt(points, at) {
  const next = points.findIndex(([x]) => x >= at);
  if (next < 0 || (next === 0 && points[0][0] > at)) return null;
  const [[x0, y0], [x1, y1]] = [points[Math.max(next - 1, 0)], points[next]];
  return x1 === at || y1 === null ? y1 : y0 === null ? null : y0 + ((y1 - y0) * (at - x0)) / (x1 - x0);
}

function draw(chart, figure, width) {
  const { key = [], height, ...options } = kinds[figure.kind](figure, width);
  const [ink, paper] = [colourOf("ink"), colourOf("paper")];
  const common = {
    animation: false,
    textStyle: { fontFamily: "system-ui, sans-serif", fontSize: FONT_SIZE },
    legend: {
      left: 0, top: 0, padding: 2, itemWidth: 12, itemHeight: 12, itemGap: 10, icon: "roundRect",
      selectedMode: figure.kind === "line",
      data: key.map(({ name, color }) => ({ name, itemStyle: { color, opacity: 1, borderWidth: 0 } })),
      textStyle: { color: ink, width: width - 30, overflow: "truncate" },
    },
  };
  // A legend lists only what is a series. It is drawn alone first, to learn how far it wraps.
  const entries = key.map(({ name }) => ({ type: "graph", name, data: [] }));
  chart.resize({ width });
  chart.setOption({ ...common, series: entries }, true);
  const drawing = chart.getDom().querySelector("svg");
  const keyBottom = Math.max(0, ...[...drawing.querySelectorAll("text")].map((text) => text.getBoundingClientRect().bottom - drawing.getBoundingClientRect().top));
  const top = Math.ceil(keyBottom) + 14;
  chart.getDom().style.height = `${top + height}px`;
  chart.resize({ width, height: top + height });
  chart.setOption({
    ...common,
    ...options,
    series: [...options.series, ...entries],
    grid: { left: 4, right: 12, top, bottom: 4, outerBoundsMode: "same", ...options.grid },
    tooltip: { confine: true, backgroundColor: paper, borderColor: colourOf("rule"), textStyle: { color: ink, fontSize: 13 }, ...options.tooltip },
  }, true);
}
