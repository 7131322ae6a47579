"use strict";
const WIDTH = 210, HEIGHT = 156;  // of a cell, at the least
const WATERFALL = [9, 11, 14, 18, 24, 32, 48, 64];
const find = id => document.getElementById(id);
const data = JSON.parse(find("data").textContent);
const glyphs = data.glyphs.map(([point, sourced, kind, fault = "", x = 0, y = 0]) => ({
  character: String.fromCodePoint(point),
  code: "U+" + point.toString(16).toUpperCase().padStart(4, "0"),
  sourced, kind, fault, x, y,
}));
const known = new Set([...data.spaces, "\n", ...glyphs.map(glyph => glyph.character)]);
const ticked = new Set(), cells = new Map();
let shown = glyphs;

function cell(glyph) {
  const node = find("cell").content.firstElementChild.cloneNode(true), part = name => node.querySelector(name);
  node.classList.add(glyph.kind);
  part(".ours").textContent = glyph.character;
  part(".theirs").textContent = glyph.sourced ? glyph.character : "";
  part(".code").textContent = glyph.code;
  part(".kind").textContent = glyph.fault || glyph.kind;
  part("circle").setAttribute("transform", `translate(${1000 * glyph.x} ${-1000 * glyph.y})`);
  Object.assign(part("input"), {
    checked: ticked.has(glyph.code),
    disabled: !data.command || glyph.kind === "drawn" || glyph.kind === "unchanged",
    onchange: () => {
      if (!ticked.delete(glyph.code)) ticked.add(glyph.code);
      find("redo").hidden = !ticked.size;
      find("command").value = `${data.command} --redo=${[...ticked].join(",")}`;
    },
  });
  return node;
}

// Only the rows in view exist, so the page is as quick with 60,000 glyphs as with 60.
function layOut() {
  const view = find("glyphs"), columns = Math.max(1, Math.floor(view.clientWidth / WIDTH));
  find("grid").style.height = `${Math.ceil(shown.length / columns) * HEIGHT}px`;
  const first = Math.max(0, Math.floor(view.scrollTop / HEIGHT) - 1) * columns;
  const inView = shown.slice(first, first + Math.ceil(view.clientHeight / HEIGHT + 3) * columns);
  for (const [glyph, node] of cells) {
    if (!inView.includes(glyph)) {
      node.remove();
      cells.delete(glyph);
    }
  }
  let before = null;
  inView.forEach((glyph, offset) => {
    if (!cells.has(glyph)) {
      cells.set(glyph, cell(glyph));
      before ? before.after(cells.get(glyph)) : find("grid").prepend(cells.get(glyph));
    }
    before = cells.get(glyph);
    Object.assign(before.style, {
      left: `${100 * (offset % columns) / columns}%`,
      top: `${Math.floor((first + offset) / columns) * HEIGHT}px`,
      width: `${100 / columns}%`,
      height: `${HEIGHT}px`,
    });
  });
}

function search() {
  const query = find("search").value.trim(), kind = find("kind").value, letters = new Set(query.normalize() + query);
  const codes = query.toUpperCase().match(/U\+[0-9A-F]+/g), word = query.toLowerCase();
  const byFault = word.length > 2 && glyphs.some(glyph => glyph.fault.includes(word));
  const matches = glyph =>
    codes ? codes.some(code => glyph.code.startsWith(code)) : byFault ? glyph.fault.includes(word) : letters.has(glyph.character);
  shown = glyphs.filter(glyph => (!kind || glyph.kind === kind) && (!query || matches(glyph)));
  find("count").value = `${shown.length.toLocaleString("en")} shown, beside the source in grey`;
  find("glyphs").scrollTop = 0;
  layOut();
}

function typeset() {
  const text = find("text").value, lacking = [...new Set(text)].filter(character => !known.has(character));
  for (const node of document.querySelectorAll(".set")) node.textContent = text;
  find("large").style.fontSize = `${find("size").value}px`;
  find("lacking").value = lacking.length ? `Not in the font: ${lacking.join(" ")}` : "";
}

document.title = `${data.family}: proof`;
find("family").textContent = data.family;
for (const kind of ["", ...new Set(glyphs.map(glyph => glyph.kind))]) {
  const count = glyphs.filter(glyph => !kind || glyph.kind === kind).length;
  find("kind").add(new Option(`${kind || "all"}: ${count.toLocaleString("en")}`, kind));
}
for (const size of WATERFALL) {
  const line = Object.assign(document.createElement("div"), {className: "set", title: `${size} px`});
  find("waterfall").appendChild(line).style.fontSize = `${size}px`;
}
for (const choice of document.getElementsByName("view")) {
  choice.onchange = () => {
    for (const view of document.querySelectorAll("main")) view.hidden = view.id !== choice.value;
    for (const id of ["search", "kind", "count"]) find(id).hidden = choice.value !== "glyphs";
  };
}
const letters = glyphs.filter(glyph => /\p{L}/u.test(glyph.character));
find("text").value = letters.filter((_, row) => row % Math.ceil(letters.length / 24) === 0).map(glyph => glyph.character).join("");
find("search").oninput = find("kind").onchange = search;
find("text").oninput = find("size").oninput = typeset;
find("command").onfocus = () => find("command").select();
find("glyphs").onscroll = layOut;
new ResizeObserver(layOut).observe(find("glyphs"));
search();
typeset();
