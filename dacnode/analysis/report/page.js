// Puts each figure on the page, saves it on request, and sorts the tables.

function download(address, name) {
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
}

function asAddress(chart) {
  chart.setOption({ backgroundColor: colourOf("paper") });
  const address = "data:image/svg+xml;charset=utf-8," + encodeURIComponent(chart.renderToSVGString());
  chart.setOption({ backgroundColor: "transparent" });
  return address;
}

const savers = {
  svg: (chart, name) => download(asAddress(chart), name),
  async png(chart, name) {
    const image = Object.assign(new Image(), { src: asAddress(chart) });
    await image.decode();
    const size = { width: 3 * image.width, height: 3 * image.height };
    const canvas = Object.assign(document.createElement("canvas"), size);
    canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
    canvas.toBlob((blob) => download(URL.createObjectURL(blob), name));
  },
};

function mount(element) {
  const figure = JSON.parse(element.firstElementChild.textContent);
  const title = element.closest("section").querySelector("h2").textContent;
  const [frame, buttons] = [document.createElement("div"), document.createElement("div")];
  Object.assign(frame, { role: "img", ariaLabel: title }).style.height = "300px";
  buttons.className = "save";
  element.append(frame, buttons);
  const chart = echarts.init(frame, null, { renderer: "svg" });
  for (const [format, save] of Object.entries(savers)) {
    const onclick = () => save(chart, `${title.toLowerCase().replace(/\W+/g, "-")}.${format}`);
    const textContent = format.toUpperCase();
    buttons.append(Object.assign(document.createElement("button"), { textContent, onclick }));
  }
  let drawnAs;
  return () => {
    const look = `${element.clientWidth} ${colourOf("paper")}`;
    if (look !== drawnAs) draw(chart, figure, element.clientWidth);
    drawnAs = look;
  };
}

function sortBy(heading) {
  const sign = heading.ariaSort === "descending" ? 1 : -1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const body = heading.closest("table").tBodies[0];
  const collator = new Intl.Collator(undefined, { numeric: true });
  const rows = [...body.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, text, missing: text === "–", number: parseFloat(text.replaceAll(",", "")) };
  });
  const order = (a, b) => a.number - b.number || collator.compare(a.text, b.text);
  rows.sort((a, b) => a.missing - b.missing || sign * order(a, b));
  body.append(...rows.map(({ row }) => row));
}

for (const heading of document.querySelectorAll("th")) heading.onclick = () => sortBy(heading);
const redraws = [...document.querySelectorAll("figure")].map(mount);
const redraw = () => redraws.forEach((each) => each());
redraw();
new ResizeObserver(() => requestAnimationFrame(redraw)).observe(document.body);
matchMedia("screen and (prefers-color-scheme: dark)").onchange = redraw;
