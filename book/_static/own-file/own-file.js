// "Your own file". Python reads, fits, draws and writes the findings: see book/python/page/own_file.
// This passes the reader's choices to it, and shows what comes back. Their text is only ever text.
(() => {
  const root = document.querySelector(".own-file");
  const find = (selector) => root.querySelector(selector);
  const button = (action) => find(`[data-do=${action}]`);
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const action = (onclick, ...words) => make("button", { type: "button", className: "python-button", onclick }, ...words);

  if (PagePython.unavailable) {
    find(".own-small").textContent = PagePython.unavailable;
    for (const element of root.querySelectorAll("button")) element.disabled = true;
    return;
  }

  const python = new PagePython(find(".own-progress"));
  const call = (name, keywords) => python.call(`page.own_file:tool.${name}`, keywords);
  const [figure, findings] = [find(".own-figure"), find(".own-findings")];
  const KEPT = `own file ${location.pathname}`;
  let file, options, choices, menus, unfit, spans, span;

  // The work. Each step returns the next, and a change of mind goes back to the earliest it affects.

  const [READ, FIT, MOVE, DESCRIBE, DONE] = [0, 1, 2, 3, 4];
  const DOING = ["Reading the file…", "Fitting the curve…", "", "Writing the findings…"];
  const steps = [read, fit, move, describe];
  let wanted = DONE;
  let [busy, lost, wake] = [false, false, () => {}];

  async function redo(step) {
    wanted = Math.min(wanted, lost ? READ : step);
    wake();
    if (busy) return;
    [busy, lost] = [true, false];
    root.setAttribute("aria-busy", "true");
    let slow;
    try {
      while (wanted < DONE) {
        const now = wanted;
        wanted = DONE;
        root.dataset.step = steps[now].name;
        find(".own-doing").textContent = DOING[now];
        slow = setTimeout(() => (button("stop").hidden = false), 1500);
        const next = await steps[now]();
        clearTimeout(slow);
        // A file that cannot be read, or columns that cannot be fitted, leave later steps no input.
        wanted = next === DONE && wanted > now && now <= FIT ? DONE : Math.min(wanted, next);
      }
    } catch (error) {
      [wanted, lost] = [DONE, true];
      clearResults();
      ask({ text: error.message, answers: [{ words: "Try again", options: {} }] });
    }
    clearTimeout(slow);
    busy = false;
    button("stop").hidden = true;
    find(".own-doing").textContent = "";
    root.removeAttribute("aria-busy");
    delete root.dataset.step;
  }

  async function read() {
    const limit = Number(root.dataset.maxMegabytes);
    const { blob, name, origin } = file;
    let result = { question: { text: `This page takes files of up to ${limit} MB. Use the chapter's notebook for ${name}.`, answers: [] } };
    const small = blob.size <= limit * 1e6;
    if (small) result = await call("read", { name, origin, options, content: new Uint8Array(await blob.arrayBuffer()) });
    if (wanted === READ) return READ;
    showReading(result, small);
    for (const part of root.querySelectorAll(".own-choices:not(.own-options)")) part.hidden = !!result.question;
    if (result.question) {
      clearResults();
      ask(result.question);
      return DONE;
    }
    ({ menus, unfit } = result);
    const kept = (role) => (menus[role].includes(choices[role]) ? choices[role] : "");
    const pair = kept("x") && kept("y") ? { x: choices.x, y: choices.y } : result.start;
    const controls = (choices.controls ?? []).filter((name) => menus.controls.includes(name));
    choices = { ...pair, group: kept("group"), cluster: kept("cluster"), time: kept("time"), controls };
    showChoices();
    return FIT;
  }

  async function fit() {
    const result = await call("fit", choices);
    if (wanted <= FIT) return wanted;
    ask(result.question);
    if (result.question) {
      clearResults();
      return DONE;
    }
    [spans, span, wanted] = [result.spans, null, DONE];
    figure.replaceChildren(document.createRange().createContextualFragment(result.html));
    figure.querySelector("form").hidden = !result.fitted;
    showFitted(result.fitted);
    return DESCRIBE;
  }

  async function move() {
    const { panels, headline, detail, fitted } = await call("move", { span });
    if (wanted <= FIT) return wanted;
    figure.querySelectorAll(".lib-panel").forEach((panel, i) => (panel.outerHTML = panels[i]));
    figure.querySelector(".lib-headline span").textContent = headline;
    figure.querySelector(".lib-detail span").textContent = detail;
    showFitted(fitted);
    // The findings take longer than the curve, so they wait for the slider to rest.
    if (wanted === DONE) await new Promise((resolve) => setTimeout((wake = resolve), 400));
    return DESCRIBE;
  }

  async function describe() {
    const sections = await call("findings");
    if (wanted < DONE) return wanted;
    const before = [...findings.children];
    findings.replaceChildren(...sections.map(({ title, topics }, i) => {
      const lines = Object.entries(topics).map(([topic, words]) =>
        make("div", { className: `own-${topic}` }, make("dt", {}, topic), make("dd", {}, words)));
      const open = before[i]?.open ?? (i === 0 || lines.length === 1);
      return make("details", { open }, make("summary", {}, title), make("dl", {}, ...lines));
    }));
    return DONE;
  }

  // What the reader sees.

  function clearResults() {
    figure.replaceChildren();
    findings.replaceChildren();
    span = null;
    showFitted(false);
  }

  function showFitted(fitted) {
    find(".own-downloads").hidden = !fitted;
    button("auto").hidden = span === null;
  }

  function ask(question) {
    find(".own-question").replaceChildren(...(question ? [card(question)] : []));
  }

  function card({ text, answers }) {
    const buttons = answers.map((answer) =>
      action(() => setOptions({ ...options, ...answer.options }),
        make("span", {}, answer.words), ...(answer.code ? [make("small", {}, answer.code)] : [])));
    return make("div", { className: "own-card" }, make("p", {}, text), make("div", { className: "own-buttons" }, ...buttons));
  }

  function showChoices() {
    const { x, y, group, controls } = choices;
    const taken = { x: [], y: [], group: [x, y], cluster: [x, y], time: [x, y], controls: [x, y, group, ...controls] };
    const blank = { group: "None", cluster: "None", time: "None", controls: "Add a control…" };
    for (const role in taken) {
      const names = menus[role].filter((name) => !taken[role].includes(name) || (role === "cluster" && name === x));
      const menu = find(`select[name=${role}]`);
      menu.replaceChildren(...(blank[role] ? [new Option(blank[role], "")] : []), ...names.map((name) => new Option(name, name)));
      for (const [name, reason] of unfit[role]) menu.append(make("option", { disabled: true }, `${name} (${reason})`));
      menu.value = role === "controls" ? "" : choices[role];
    }
    find(".own-controls").replaceChildren(...controls.map((name) => {
      const chip = action(() => {
        choose({ controls: controls.filter((other) => other !== name) });
        find("select[name=controls]").focus();
      }, `${name} ×`);
      chip.setAttribute("aria-label", `Remove the control ${name}`);
      return chip;
    }));
  }

  function showReading({ doubts = [], preview, question }, readable) {
    find(".own-reading").open ||= !!question && (!question.answers.length || !!preview);
    find(".own-reading small").textContent = doubts.length ? `${doubts.length} to check` : "";
    find(".own-reading").hidden = !readable;
    find(".own-doubts").replaceChildren(...doubts.slice(0, 10).map(card));
    const rows = (preview ?? []).map((row, i) => make("tr", {}, ...row.map((cell) => make(i ? "td" : "th", {}, cell))));
    find(".own-preview").replaceChildren(make("table", {}, ...rows));
    find(".own-preview").hidden = !preview;
    for (const field of root.querySelectorAll(".own-options [name]")) {
      const given = field.name === "missing" ? codes()["*"] : options[field.name];
      field.value = [given ?? []].flat().join("; ");
    }
    button("reset").hidden = Object.keys(options).length === 0;
  }

  // What the reader does.

  function open(blob, { name = blob.name, origin = "file", start = {}, answers = {} } = {}) {
    [file, choices] = [{ blob, name, origin }, start];
    root.classList.replace("d-print-none", "own-open");
    Object.assign(find(".own-name"), { textContent: name, hidden: false });
    for (const part of root.querySelectorAll(".own-choices:not(.own-options), .own-reading")) part.hidden = true;
    showPaste(false);
    clearResults();
    ask(null);
    setOptions(answers);
    remember(file);
  }

  // The tab keeps the file and the choices, so that a link or a reload does not lose them.

  function remember(opened) {
    for (const key of [KEPT, `${KEPT} choices`]) sessionStorage.removeItem(key);
    const reader = new FileReader();
    reader.onload = () => {
      if (file !== opened) return;
      try {
        sessionStorage.setItem(KEPT, reader.result);
        file.kept = true;
      } catch {
        // It is too large, so links will leave this page open.
      }
    };
    reader.readAsDataURL(opened.blob.slice(0, Number(root.dataset.maxMegabytes) * 1e6));
  }

  async function recall() {
    const [address, state] = [KEPT, `${KEPT} choices`].map((key) => sessionStorage.getItem(key));
    if (!address || !state) return;
    const blob = await (await fetch(address)).blob();
    if (!file) open(blob, JSON.parse(state));
  }

  addEventListener("pagehide", () => {
    if (!file?.kept) return;
    const { name, origin } = file;
    sessionStorage.setItem(`${KEPT} choices`, JSON.stringify({ name, origin, start: choices, answers: options }));
  });
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[href]:not([download])");
    if (link && file && !file.kept && link.pathname !== location.pathname) link.target = "_blank";
  });
  recall();

  function openText(text) {
    if (text.trim()) open(new Blob([text]), { name: "Pasted table", origin: "pasted" });
  }

  function showPaste(shown) {
    find(".own-paste").hidden = !shown;
    button("paste").setAttribute("aria-expanded", shown);
    if (shown) find("textarea").focus();
  }

  function setOptions(given) {
    options = given;
    redo(READ);
  }

  /** A column has one role, so choosing y for x swaps them. */
  function choose(change) {
    const before = choices;
    choices = { ...before, ...change };
    if (choices.x === choices.y) {
      const [other, freed] = "x" in change ? ["y", before.x] : ["x", before.y];
      choices[other] = [freed, ...menus[other]].find((name) => menus[other].includes(name) && name !== choices.x) ?? choices.x;
    }
    const { x, y } = choices;
    if ([x, y].includes(choices.group)) choices.group = "";
    if (choices.cluster === y) choices.cluster = "";
    if ([x, y].includes(choices.time)) choices.time = "";
    choices.controls = choices.controls.filter((name) => ![x, y, choices.group].includes(name));
    showChoices();
    redo(FIT);
  }

  /** The codes for missing values, by column. Those under "*" are for every column. */
  function codes() {
    return Array.isArray(options.missing) ? { "*": options.missing } : { ...options.missing };
  }

  function typeOption({ name, value }) {
    const { [name]: _, ...others } = options;
    const items = value.split(name === "missing" ? /;|, / : /[;, ]/).map((item) => item.trim()).filter(Boolean);
    const given = { separator: value, missing: items }[name] ?? items.map((item) => (/^\d+$/.test(item) ? +item : item));
    const { "*": _all, ...byColumn } = codes();
    if (name === "missing" && Object.keys(byColumn).length) setOptions({ ...others, missing: { ...byColumn, "*": items } });
    else setOptions(given.length ? { ...others, [name]: given } : others);
  }

  async function download(kind) {
    const types = { png: "image/svg+xml", svg: "image/svg+xml", csv: "text/csv", py: "text/x-python" };
    let blob = new Blob([await call("download", { kind: kind === "png" ? "svg" : kind })], { type: types[kind] });
    if (kind === "png") blob = await rasterise(blob);
    const link = make("a", { href: URL.createObjectURL(blob), download: `${file.name.replace(/\.\w+$/, "")}-curve.${kind}` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  async function rasterise(svg) {
    const image = make("img", { src: URL.createObjectURL(svg) });
    await image.decode();
    const canvas = make("canvas", { width: 2 * image.width, height: 2 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    URL.revokeObjectURL(image.src);
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  const actions = {
    choose: () => find("[type=file]").click(),
    paste: () => showPaste(find(".own-paste").hidden),
    use: () => openText(find("textarea").value),
    async example() {
      const text = await call("example");
      if (!file) open(new Blob([text]), { name: "wages.csv", origin: "example", start: { x: "exper", y: "wage" } });
    },
    stop: () => python.stop(),
    reset: () => setOptions({}),
    auto() {
      const slider = figure.querySelector("[type=range]");
      slider.value = spans.indexOf(null);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      slider.focus();
    },
  };

  root.addEventListener("click", async ({ target }) => {
    const { do: name, downloadAs } = target.closest("button")?.dataset ?? {};
    try {
      if (name === "choose" || name === "paste") call("prepare").catch(() => {}); // Reading will report it.
      await (downloadAs ? download(downloadAs) : actions[name]?.());
    } catch (error) {
      ask({ text: error.message, answers: [] });
    }
  });
  root.addEventListener("change", ({ target }) => {
    if (target.type === "file") {
      if (target.files[0]) open(target.files[0]);
      target.value = ""; // so that the same file, once corrected, can be chosen again
    } else if (target.closest(".own-options")) typeOption(target);
    else if (target.name === "controls") choose({ controls: [...choices.controls, target.value].filter(Boolean) });
    else if (target.tagName === "SELECT") choose({ [target.name]: target.value });
  });
  figure.addEventListener("input", ({ target }) => {
    if (spans[target.value] === span) return;
    span = spans[target.value];
    redo(MOVE);
  });
  root.addEventListener("paste", (event) => {
    if (event.target.tagName === "INPUT") return;
    const text = event.clipboardData.getData("text/plain");
    const [copied] = event.clipboardData.files;
    if (text.includes("\n")) openText(text);
    else if (copied) open(copied);
    else return;
    event.preventDefault();
  });
  root.addEventListener("dragover", (event) => {
    event.preventDefault();
    root.classList.add("own-over");
    python.start();
  });
  root.addEventListener("dragleave", () => root.classList.remove("own-over"));
  root.addEventListener("drop", (event) => {
    event.preventDefault();
    root.classList.remove("own-over");
    const [dropped] = event.dataTransfer.files;
    if (dropped) open(dropped);
    else openText(event.dataTransfer.getData("text/plain"));
  });
})();
