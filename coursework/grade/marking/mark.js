// The only HTML that is inserted here was rendered by pages.py, which lets none of a student's through.
const BANK_KEYS = "qwertyuiop";
const $ = (id) => document.getElementById(id);
let pile;
let place = 0;
let showNames = false;
const current = () => pile.answers[place];
const question = () => pile.questions[current().question];

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Saving. Requests go one at a time, and one that cannot get through is tried again.

const unsaved = new Map();
let sending = null;
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

function say(text, kind) {
  Object.assign($("saved"), { textContent: text, className: kind });
}

function save(page, key, body) {
  unsaved.set(key, { page, body: JSON.stringify(body) });
  say("Saving", "soft");
  sending ??= send().finally(() => (sending = null));
}

async function send() {
  let refusal = "";
  while (unsaved.size) {
    await pause(150); // so that typing makes a few entries in the record, and not one for each key
    const [[key, request]] = unsaved;
    try {
      const reply = await fetch(request.page, { method: "POST", body: request.body });
      if (!reply.ok) refusal = await reply.text();
      if (unsaved.get(key) === request) unsaved.delete(key);
    } catch {
      say("Not saved: is 'mark' still running?", "bad");
      await pause(2000);
    }
  }
  say(refusal ? `Not saved. ${refusal}` : "Saved", refusal ? "bad" : "good");
}

function change(values) {
  const { student, work, question, points, ticks, comment } = Object.assign(current(), values);
  save("mark", place, { student, work, question, points, ticks, comment });
  drawMarking();
}

function changeBank(comments) {
  question().bank = comments;
  save("bank", current().question, { question: current().question, comments });
  drawMarking();
}

// Drawing

function draw() {
  const answer = current();
  $("title").textContent = document.title = `${pile.assignment}, ${question().title}`;
  $("who").textContent = showNames ? `${answer.name} (${answer.student})` : `Answer ${place + 1}`;
  $("names").ariaPressed = showNames;
  $("flags").textContent = answer.flags.join(". ");
  for (const id of ["answer", "elsewhere"]) $(id).innerHTML = answer[id];
  for (const id of ["prompt", "guidance"]) $(id).innerHTML = question()[id];
  $("outside").hidden = !answer.elsewhere;
  $("numbers").hidden = !answer.numbers.length;
  const rows = answer.numbers.map(([name, own, right]) => {
    const differs = own && Math.abs(own - right) > 1e-4 * Math.abs(right);
    const cells = [element("code", {}, name), differs ? `✗ ${own}` : own || "–", right];
    return element("tr", { className: differs ? "bad" : "" }, ...cells.map((cell) => element("td", {}, cell)));
  });
  $("numbers").tBodies[0].replaceChildren(...rows);
  $("halves").hidden = !question().criteria.length;
  $("most").textContent = question().points;
  drawMarking();
}

function choice(id, key, label, pressed, onclick) {
  const shortcut = element(key ? "kbd" : "span", {}, key ?? "");
  return element("button", { id, className: "choice", ariaPressed: pressed, onclick }, shortcut, label);
}

function drawMarking() {
  const { ticks, comment, points } = current();
  const focused = document.activeElement.id;
  const criteria = question().criteria.map((html, n) => {
    const pressed = ["false", "mixed", "true"][ticks[n] ?? 0];
    return choice(`tick-${n}`, "123456789"[n], element("div", { innerHTML: html }), pressed, () => tick(n));
  });
  $("criteria").replaceChildren(...criteria);
  const bank = question().bank.map((text, n) => {
    const used = comment.split("\n").includes(text);
    const onclick = () => changeBank(question().bank.filter((other) => other !== text));
    const drop = element("button", { ariaLabel: `Stop offering: ${text}`, onclick }, "×");
    const use = choice(`reuse-${n}`, BANK_KEYS[n], element("span", {}, text), used, () => reuse(n));
    return element("div", { className: "kept" }, use, drop);
  });
  $("bank").replaceChildren(...bank);
  if (focused !== "points") Object.assign($("points"), { value: points, ariaInvalid: false });
  if (focused !== "comment") $("comment").value = comment;
  $(focused)?.focus();
  const marked = pile.answers.filter((answer) => answer.points !== "").length;
  Object.assign($("progress"), { max: pile.answers.length, value: marked });
  $("count").textContent = `${marked} of ${pile.answers.length} marked`;
}

// Marking

function setTicks(ticks) {
  const share = ticks.reduce((sum, halves) => sum + halves) / (2 * ticks.length);
  change({ ticks, points: String(+(share * question().points).toFixed(2)) });
}

function tick(n) {
  const ticks = question().criteria.map((_, other) => current().ticks[other] ?? 0);
  if (n < ticks.length) setTicks(ticks.with(n, (ticks[n] + 2) % 3));
}

function giveAll(halves) {
  const ticks = question().criteria.map(() => halves);
  change({ ticks, points: String((question().points * halves) / 2) });
}

function reuse(n) {
  const text = question().bank[n];
  if (text === undefined) return;
  const lines = current().comment.split("\n").filter(Boolean);
  const now = lines.includes(text) ? lines.filter((line) => line !== text) : [...lines, text];
  change({ comment: now.join("\n") });
}

function keepLine() {
  const { value, selectionStart } = $("comment");
  const line = value.split("\n")[value.slice(0, selectionStart).split("\n").length - 1].trim();
  if (line && !question().bank.includes(line)) changeBank([...question().bank, line]);
  $("comment").blur();
}

function go(to) {
  place = Math.min(Math.max(to, 0), pile.answers.length - 1);
  draw();
  scrollTo(0, 0);
}

function nextUnmarked(from = place + 1) {
  const order = pile.answers.map((_, n) => (from + n) % pile.answers.length);
  go(order.find((n) => pile.answers[n].points === "") ?? place);
}

const KEYS = {
  j: () => go(place + 1),
  k: () => go(place - 1),
  ArrowRight: () => go(place + 1),
  ArrowLeft: () => go(place - 1),
  n: () => nextUnmarked(),
  h: () => ((showNames = !showNames), draw()),
  f: () => giveAll(2),
  0: () => giveAll(0),
  m: () => ($("points").focus(), $("points").select()),
  c: () => $("comment").focus(),
};
[..."123456789"].forEach((key, n) => (KEYS[key] = () => tick(n)));
[...BANK_KEYS].forEach((key, n) => (KEYS[key] = () => reuse(n)));

function onKey(event) {
  const { key, target } = event;
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (target === $("comment") && key === "Enter" && modified) keepLine();
  else if (key === "Escape" || (target === $("points") && key === "Enter")) target.blur();
  else if (!modified && !target.matches("input, textarea") && Object.hasOwn(KEYS, key)) KEYS[key]();
  else return;
  event.preventDefault();
}

function onPoints() {
  const text = $("points").value.trim().replace(",", ".");
  const valid = text === "" || (/^\d*\.?\d*$/.test(text) && +text <= question().points);
  $("points").ariaInvalid = !valid;
  // A mistyped 35 must not leave the 3 that was saved on the way to it.
  change({ points: valid ? text && String(+text) : "", ticks: [] });
}

async function finish() {
  await sending;
  await fetch("finish", { method: "POST" });
  document.removeEventListener("keydown", onKey);
  const done = "Finished. The gradebook and the feedback are being written, and you can close this page.";
  document.body.replaceChildren(element("main", {}, element("h1", {}, done)));
}

async function start() {
  pile = await (await fetch("pile")).json();
  document.addEventListener("keydown", onKey);
  for (const button of document.querySelectorAll("[data-key]")) button.onclick = KEYS[button.dataset.key];
  $("points").oninput = onPoints;
  $("comment").oninput = () => change({ comment: $("comment").value });
  $("keep").onclick = keepLine;
  $("finish").onclick = finish;
  addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
  nextUnmarked(0);
}

start();
