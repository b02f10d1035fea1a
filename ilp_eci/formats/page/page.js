"use strict";

// Users' text reaches the page only as text nodes, never as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Scrolls one pane. `scrollIntoView` would also move the page, or the notebook around it.
function reveal(pane, targets) {
  if (!targets.length) return;
  const frame = pane.getBoundingClientRect();
  const boxes = targets.map((target) => target.getBoundingClientRect());
  const shift = (near, far, size) => {
    let start = Math.min(...boxes.map((box) => box[near]));
    let end = Math.max(...boxes.map((box) => box[far]));
    if (end - start > size) [start, end] = [boxes[0][near], boxes[0][far]];
    const visible = start >= frame[near] && end <= frame[near] + size;
    return visible ? 0 : (start + end - size) / 2 - frame[near];
  };
  pane.scrollBy(shift("left", "right", pane.clientWidth), shift("top", "bottom", pane.clientHeight));
}

// Makes a pane one tab stop, with arrow keys between its items. Returns what keeps that stop
// on an item that is shown.
function rove(pane, items) {
  const shown = () => items.filter((item) => !item.classList.contains("filtered"));
  let stop;
  const stopAt = (target) => {
    stop = target;
    for (const item of items) item.tabIndex = item === stop ? 0 : -1;
  };
  pane.addEventListener("keydown", (event) => {
    const list = shown();
    const at = list.indexOf(event.target);
    if (at < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    const moves = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: -1 };
    if (event.key in moves) {
      const next = list.at(moves[event.key] % list.length);
      next.focus({ preventScroll: true });
      reveal(pane, [next]);
    } else if (event.key === "Enter" || event.key === " ") {
      event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    } else return;
    event.preventDefault();
  });
  pane.addEventListener("focusin", ({ target }) => items.includes(target) && stopAt(target));
  return () => stopAt(shown().includes(stop) ? stop : shown()[0]);
}

function enableZoom(canvas, controls) {
  const svg = canvas.querySelector("svg");
  const { width, height } = svg.viewBox.baseVal;
  const fitting = () => Math.min((canvas.offsetWidth - 20) / width, (canvas.offsetHeight - 20) / height, 1.15);
  // A large graph opens at a size that can be read, and scrolls.
  const readable = () => Math.max(fitting(), 0.75);
  let scale;
  let automatic = readable;

  function resize(wanted) {
    scale = Math.min(Math.max(wanted, 0.02), 3);
    svg.setAttribute("width", width * scale);
    svg.setAttribute("height", height * scale);
  }

  function zoom(factor, pointer) {
    const frame = canvas.getBoundingClientRect();
    const x = pointer?.clientX ?? frame.left + frame.width / 2;
    const y = pointer?.clientY ?? frame.top + frame.height / 2;
    const before = svg.getBoundingClientRect();
    automatic = null;
    resize(scale * factor);
    const after = svg.getBoundingClientRect();
    const grown = after.width / before.width;
    canvas.scrollBy(after.left + (x - before.left) * grown - x, after.top + (y - before.top) * grown - y);
  }

  const actions = { in: () => zoom(1.25), out: () => zoom(0.8), fit: () => resize((automatic = fitting)()) };
  controls.addEventListener("click", ({ target }) => actions[target.dataset.zoom]?.());
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 400), event);
  }, { passive: false });
  svg.addEventListener("pointerdown", ({ target, pointerId, pointerType }) => {
    if (target === svg && pointerType === "mouse") svg.setPointerCapture(pointerId);
  });
  svg.addEventListener("pointermove", ({ pointerId, movementX, movementY }) => {
    if (svg.hasPointerCapture(pointerId)) canvas.scrollBy(-movementX, -movementY);
  });
  new ResizeObserver(() => automatic && resize(automatic())).observe(canvas, { box: "border-box" });
  resize(readable());
}

// The boxes were sized without knowing the reader's font.
function squeezeLabels(nodes) {
  const lines = nodes.flatMap((node) => {
    const room = node.querySelector("rect").width.baseVal.value - 8;
    const texts = [...node.querySelectorAll("text")];
    return texts.filter((text) => text.getComputedTextLength() > room).map((text) => [text, room]);
  });
  for (const [text, room] of lines) {
    text.setAttribute("textLength", room);
    text.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
}

function enableDocument(article) {
  const one = (selector) => article.querySelector(selector);
  const all = (selector) => [...article.querySelectorAll(selector)];
  const { events, links } = JSON.parse(one("script").textContent);
  const [text, canvas, content, slider] = [".text", ".canvas", ".content", "input"].map(one);
  const [marks, nodes] = [".text mark", ".node"].map(all);
  for (const arrow of all(".link")) Object.assign(links[arrow.dataset.link], { arrow });
  // An event of a large graph can have a box in several parts. A link joins those in its own.
  const boxOf = (link, end) => link.arrow.parentNode.querySelector(`[data-event="${link[end].event}"]`);
  const outgoing = new Map(nodes.map((node) => [node, []]));
  for (const link of links) {
    link.boxes = [boxOf(link, "cause"), boxOf(link, "effect")];
    outgoing.get(link.boxes[0]).push(link.arrow);
  }

  const eventOf = (item) => Number(item.dataset.event);
  const covers = (mark, mention) => mark.dataset.mentions?.split(" ").includes(String(mention));
  const touches = (link, id) => link.cause.event === id || link.effect.event === id;
  const shownLinks = () => links.filter((link) => link.confidence >= slider.valueAsNumber);
  const tabStops = [
    rove(text, marks),
    rove(canvas, nodes.flatMap((node) => [node, ...outgoing.get(node)])),
  ];
  let selected = {}; // {link}, {event}, or neither

  function label(id) {
    const [before, trigger, after] = events[id].label;
    return element("bdi", "", before, element("b", "", trigger), after);
  }

  function eventButton(id) {
    const button = element("button", "", label(id));
    button.dataset.event = id;
    return button;
  }

  function claim(link, name) {
    const verb = element("span", "verb", link.verb);
    return element("span", link.polarity, name(link.cause.event), " ", verb, " ", name(link.effect.event));
  }

  function linkList(listed, otherwise) {
    if (!listed.length) return element("p", "hint", otherwise);
    const rows = [...listed].sort((a, b) => b.confidence - a.confidence).map((link) => {
      const row = element("button", "row", claim(link, label), " ", element("span", "figure", link.confidence.toFixed(2)));
      row.dataset.link = link.arrow.dataset.link;
      return element("li", "", row);
    });
    return element("ul", "", ...rows);
  }

  function quotation(link, sentence) {
    const pieces = all(`.text [data-sentence="${sentence}"]`).map((piece) => {
      const role = ["cause", "effect"].find((end) => covers(piece, link[end].mention));
      return role ? element("mark", `as-${role}`, piece.textContent) : piece.textContent;
    });
    return [element("h3", "", `Sentence ${sentence + 1}`), element("blockquote", "", ...pieces)];
  }

  function describeLink(link) {
    const sentences = [...new Set([link.cause.sentence, link.effect.sentence])].sort((a, b) => a - b);
    const denial = link.polarity === "denied" ? " · the text denies this link" : "";
    return [
      element("p", "claim", claim(link, eventButton)),
      element("p", "hint", `Confidence ${link.confidence.toFixed(2)}${denial}`),
      ...sentences.flatMap((sentence) => quotation(link, sentence)),
      element("h3", "", "Reasons"),
      element("ul", "reasons", ...link.reasons.map((reason) => element("li", "", reason))),
    ];
  }

  function describeEvent(id, shown) {
    const mentions = events[id].mentions.length;
    const none = slider.valueAsNumber ? "None at this confidence." : "None found.";
    const own = shown.filter((link) => touches(link, id));
    const plain = own.filter((link) => link.polarity === "causes");
    const others = own.filter((link) => link.polarity !== "causes");
    return [
      element("p", "claim", label(id)),
      element("p", "hint", mentions === 1 ? "1 mention" : `${mentions} mentions`),
      element("h3", "", "Causes"),
      linkList(plain.filter((link) => link.effect.event === id), none),
      element("h3", "", "Effects"),
      linkList(plain.filter((link) => link.cause.event === id), none),
      ...(others.length ? [element("h3", "", "Prevented or denied"), linkList(others)] : []),
    ];
  }

  function showDetails(shown) {
    const { link, event } = selected;
    const none = links.length ? "No link is this confident." : "There are no links.";
    const [title, parts] =
      link ? ["Link", describeLink(link)]
      : event !== undefined ? ["Event", describeEvent(event, shown)]
      : [`Links: ${shown.length} of ${links.length}`, [linkList(shown, none)]];
    one(".details h2").textContent = title;
    one(".clear").hidden = !link && event === undefined;
    content.replaceChildren(...parts);
    content.scrollTop = 0;
  }

  function highlight(shown) {
    const { link, event } = selected;
    const active = Boolean(link) || event !== undefined;
    const near = shown.filter((each) => each === link || touches(each, event));
    const linked = new Set(shown.flatMap((each) => [each.cause.event, each.effect.event]));
    const [drawn, stressed] = [shown, near].map((some) => new Set(some.flatMap((each) => [each.arrow, ...each.boxes])));
    const mentions = new Set(events[event]?.mentions.map(String));
    const classify = (item, pressed, classes) => {
      item.setAttribute("aria-pressed", pressed);
      for (const [name, on] of Object.entries(classes)) item.classList.toggle(name, Boolean(on));
    };
    for (const each of links) {
      classify(each.arrow, each === link, { filtered: !drawn.has(each.arrow), faded: active && !stressed.has(each.arrow) });
    }
    for (const node of nodes) {
      const id = eventOf(node);
      classify(node, id === event, {
        filtered: !drawn.has(node),
        faded: active && !stressed.has(node),
        "as-event": id === event,
        "as-cause": node === link?.boxes[0],
        "as-effect": node === link?.boxes[1],
      });
    }
    for (const mark of marks) {
      classify(mark, eventOf(mark) === event, {
        linked: linked.has(eventOf(mark)),
        "as-event": mark.dataset.mentions.split(" ").some((mention) => mentions.has(mention)),
        "as-cause": link && covers(mark, link.cause.mention),
        "as-effect": link && covers(mark, link.effect.mention),
      });
    }
  }

  function render() {
    const shown = shownLinks();
    if (selected.link && !shown.includes(selected.link)) selected = {};
    one(".least").textContent = slider.valueAsNumber.toFixed(2);
    highlight(shown);
    showDetails(shown);
    for (const keep of tabStops) keep();
  }

  function select(selection, origin) {
    selected = selection;
    // The focused button is about to be replaced, and the focus must not fall back to the top.
    if (one(".details").contains(document.activeElement)) content.focus({ preventScroll: true });
    render();
    for (const pane of [text, canvas].filter((each) => !each.contains(origin))) {
      reveal(pane, [...pane.querySelectorAll(":is(.as-cause, .as-effect, .as-event):not(.filtered)")]);
    }
  }

  article.addEventListener("click", ({ target }) => {
    const item = target.closest("[data-link], [data-event], .clear");
    if (!item) return;
    const { link, event } = item.dataset;
    select(link ? { link: links[link] } : event ? { event: Number(event) } : {}, item);
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && !article.hidden && select({}, null));
  slider.addEventListener("input", render);
  if (links.length) enableZoom(canvas, one(".zoom"));
  squeezeLabels(nodes);
  render();
}

function enableIndex(articles) {
  const nav = document.querySelector("nav");
  const textOf = (article, selector) => article.querySelector(selector).textContent;
  const entries = articles.map((article) => {
    const entry = element("a", "", textOf(article, "h1"), " ", element("small", "", textOf(article, ".counts")));
    entry.href = `#${article.id}`;
    nav.querySelector("ol").append(element("li", "", entry));
    return entry;
  });
  nav.hidden = articles.length < 2;
  // A document is set up when it is first shown, as text cannot be measured while hidden.
  const enabled = new Set();

  function show() {
    const current = articles.find((article) => `#${article.id}` === location.hash) ?? articles[0];
    articles.forEach((article, index) => {
      article.hidden = article !== current;
      entries[index].ariaCurrent = article === current ? "page" : null;
    });
    document.title = `${textOf(current, "h1")} – causal links`;
    if (!enabled.has(current)) enableDocument(current);
    enabled.add(current);
  }

  addEventListener("hashchange", show);
  if (articles.length) show();
}

enableIndex([...document.querySelectorAll("article")]);
