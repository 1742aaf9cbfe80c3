function download(address, name) {
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
}

function asAddress(figure) {
  const markup = new XMLSerializer().serializeToString(figure);
  return "data:image/svg+xml;charset=utf-8," + encodeURIComponent(markup);
}

const savers = {
  svg: (figure, name) => download(asAddress(figure), name),
  async png(figure, name) {
    const image = Object.assign(new Image(), { src: asAddress(figure) });
    await image.decode();
    const size = { width: 3 * image.width, height: 3 * image.height };
    const canvas = Object.assign(document.createElement("canvas"), size);
    canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
    canvas.toBlob((blob) => download(URL.createObjectURL(blob), name));
  },
};

for (const figure of document.querySelectorAll("section svg")) {
  const section = figure.closest("section");
  const stem = section.querySelector("h2").textContent.toLowerCase().replace(/\W+/g, "-");
  const buttons = Object.assign(document.createElement("div"), { className: "save" });
  for (const [format, save] of Object.entries(savers)) {
    const onclick = () => save(figure, `${stem}.${format}`);
    const textContent = format.toUpperCase();
    buttons.append(Object.assign(document.createElement("button"), { textContent, onclick }));
  }
  section.append(buttons);
}
