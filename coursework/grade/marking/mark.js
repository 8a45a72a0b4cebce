// The only HTML that is inserted here was rendered by pages.py, which lets none of a student's through.
const BANK_KEYS = "qwertyuiop";
const $ = (id) => document.getElementById(id);
let pile;
let place = 0;
let showNames = false;
let typingMark = false;
const current = () => pile.answers[place];
const question = () => pile.questions[current().question];
const unmarked = () => pile.answers.filter((answer) => answer.saved.points === "").length;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Saving. Each answer has what the record holds (saved) and what is on the screen (draft).
// Only the first is ever counted. Requests go one at a time.

const waiting = new Map(); // what to send, by what it is about
const troubles = new Map(); // why something is not saved, by what it is about
const edits = []; // to undo
let sending = null;
let stopped = false;

async function post(page, body) {
  const reply = await fetch(page, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    stop();
    throw new Error("'mark' has stopped. Run it again, and carry on in the page that it opens.");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

function stop() {
  stopped = true;
  for (const button of document.querySelectorAll("button")) button.disabled = true;
  $("points").readOnly = $("comment").readOnly = true;
}

function enqueue(subject, request) {
  troubles.delete(subject);
  waiting.set(subject, request);
  sending ??= send();
  drawMarking();
}

async function send() {
  for (const [subject, request] of waiting) {
    // So that typing makes a few entries in the record, and not one for each key.
    await new Promise((resolve) => setTimeout(resolve, 150));
    waiting.delete(subject);
    await request().catch((error) => troubles.set(subject, error.message));
    drawMarking();
  }
  sending = null;
  drawMarking();
}

async function save(answer) {
  const { student, work, question, saved: before, draft: after } = answer;
  const out_of = pile.questions[question].points;
  try {
    const { saved, refusal } = await post("mark", { student, work, question, out_of, before, after });
    answer.saved = saved;
    if (refusal) throw new Error(refusal);
    if (after.comment !== before.comment) saved.comment = after.comment; // with its last space
    const newer = Object.entries(answer.draft).filter(([name, value]) => value !== after[name]);
    answer.draft = { ...saved, ...Object.fromEntries(newer) };
  } catch (error) {
    // Show the mark that stands, but leave an unsaved comment where it can be copied.
    const { comment } = answer.saved === before ? answer.draft : answer.saved;
    answer.draft = { ...answer.saved, comment };
    throw error;
  }
}

function change(values, undoable = true) {
  const answer = current();
  const names = Object.keys(values);
  const typing = document.activeElement === $("comment") && edits.at(-1)?.typedIn === place;
  if (undoable && !typing) {
    const before = Object.fromEntries(names.map((name) => [name, answer.draft[name]]));
    edits.push({ place, before, typedIn: document.activeElement === $("comment") && place });
  }
  answer.draft = { ...answer.draft, ...values };
  enqueue(`Answer ${place + 1}`, () => save(answer));
}

function undo() {
  const edit = edits.pop();
  if (!edit) return;
  go(edit.place);
  change(edit.before, false);
}

function changeBank(comments) {
  const name = current().question;
  question().bank = comments;
  drawChoices();
  enqueue(`The kept comments of ${name}`, () => post("bank", [name, pile.questions[name].bank]));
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
  drawChoices();
  drawMarking();
}

function choice(id, key, label, onclick) {
  const shortcut = element(key ? "kbd" : "span", {}, key ?? "");
  return element("button", { id, className: "choice", onclick }, shortcut, label);
}

function drawChoices() {
  const criteria = question().criteria.map((html, n) =>
    choice(`tick-${n}`, "123456789"[n], element("div", { innerHTML: html }), () => tick(n)),
  );
  $("criteria").replaceChildren(...criteria);
  const bank = question().bank.map((text, n) => {
    const onclick = () => changeBank(question().bank.filter((other) => other !== text));
    const drop = element("button", { ariaLabel: `Stop offering: ${text}`, onclick }, "×");
    const use = choice(`reuse-${n}`, BANK_KEYS[n], element("span", {}, text), () => reuse(n));
    return element("div", { className: "kept" }, use, drop);
  });
  $("bank").replaceChildren(...bank);
}

function drawMarking() {
  const { ticks, comment, points } = current().draft;
  question().criteria.forEach((_, n) => ($(`tick-${n}`).ariaPressed = ["false", "mixed", "true"][ticks[n] ?? 0]));
  question().bank.forEach((text, n) => ($(`reuse-${n}`).ariaPressed = comment.split("\n").includes(text)));
  if (!typingMark) $("points").value = points;
  if ($("comment").value !== comment) $("comment").value = comment;
  const marked = pile.answers.length - unmarked();
  Object.assign($("progress"), { max: pile.answers.length, value: marked });
  $("count").textContent = `${marked} of ${pile.answers.length} marked`;
  drawStatus();
}

function drawStatus() {
  let status = ["Saved", "good"];
  if (typingMark) status = ["Enter saves", "soft"];
  else if (sending) status = ["Saving", "soft"];
  else if (troubles.size) status = ["Not saved", "bad"];
  [$("saved").textContent, $("saved").className] = status;
  const texts = [...troubles].map(([subject, text]) => `${subject}: ${text} `);
  if ($("trouble").dataset.shown === texts.join()) return;
  $("trouble").dataset.shown = texts.join();
  const dismiss = element("button", { onclick: keepSaved }, "Keep what was saved");
  const lines = texts.map((text) => element("p", {}, text));
  $("trouble").replaceChildren(...lines, ...(texts.length && !stopped ? [dismiss] : []));
}

async function keepSaved() {
  await sending;
  troubles.clear();
  for (const answer of pile.answers) answer.draft = answer.saved;
  drawMarking();
}

// Marking

function setTicks(ticks) {
  const share = ticks.reduce((sum, halves) => sum + halves) / (2 * ticks.length);
  change({ ticks, points: String(+(share * question().points).toFixed(2)) });
}

function tick(n) {
  const ticks = question().criteria.map((_, other) => current().draft.ticks[other] ?? 0);
  if (n < ticks.length) setTicks(ticks.with(n, (ticks[n] + 2) % 3));
}

function giveAll(halves) {
  const ticks = question().criteria.map(() => halves);
  change({ ticks, points: String((question().points * halves) / 2) });
}

function reuse(n) {
  const text = question().bank[n];
  if (text === undefined) return;
  const lines = current().draft.comment.split("\n").filter(Boolean);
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
  // Or Space would press the last answer's button on this one.
  if (!document.activeElement.closest("nav")) document.activeElement.blur();
  place = Math.min(Math.max(to, 0), pile.answers.length - 1);
  draw();
  scrollTo(0, 0);
}

function nextUnmarked(from = place + 1) {
  const order = pile.answers.map((_, n) => (from + n) % pile.answers.length);
  go(order.find((n) => pile.answers[n].draft.points === "") ?? place);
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
  z: undo,
  m: () => ($("points").focus(), $("points").select()),
  c: () => $("comment").focus(),
};
[..."123456789"].forEach((key, n) => (KEYS[key] = () => tick(n)));
[...BANK_KEYS].forEach((key, n) => (KEYS[key] = () => reuse(n)));

function onKey(event) {
  const { key, target } = event;
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (stopped) return;
  if (target === $("comment") && key === "Enter" && modified) keepLine();
  else if (key === "Escape" || (target === $("points") && key === "Enter")) target.blur();
  else if (!modified && !target.matches("input, textarea") && Object.hasOwn(KEYS, key)) KEYS[key]();
  else return;
  event.preventDefault();
}

// A mark is taken only once it is whole, and the server judges it: 3/4 must not save a 3.
function leavePoints() {
  if (!typingMark) return;
  typingMark = false;
  change({ points: $("points").value.trim(), ticks: [] });
}

async function finish() {
  troubles.delete("Not finished");
  await sending;
  if (troubles.size) return; // they are on the screen, and must be settled first
  if (unmarked() && !confirm(`Still to mark: ${unmarked()}. Stop for now?`)) return;
  try {
    const left = (await post("finish")).unmarked;
    const title = left ? `Stopped. Students still to mark: ${left}` : "Finished";
    const next = left ? "Run 'mark' again to carry on." : "You can close this page.";
    const text = element("p", {}, `The gradebook and the feedback are written. ${next}`);
    stopped = true;
    document.body.replaceChildren(element("main", { className: "done" }, element("h1", {}, title), text));
  } catch (error) {
    troubles.set("Not finished", error.message);
    drawStatus();
  }
}

async function start() {
  pile = await post("pile");
  for (const answer of pile.answers) answer.draft = answer.saved;
  document.addEventListener("keydown", onKey);
  // After a click with the mouse, Space scrolls. It does not press that button again.
  document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
  for (const button of document.querySelectorAll("[data-key]")) button.onclick = KEYS[button.dataset.key];
  $("points").oninput = () => ((typingMark = true), drawStatus());
  $("points").onblur = leavePoints;
  $("comment").oninput = () => change({ comment: $("comment").value });
  $("keep").onclick = keepLine;
  $("finish").onclick = finish;
  addEventListener("beforeunload", (event) => (sending || typingMark) && event.preventDefault());
  nextUnmarked(0);
}

start().catch((error) => ($("trouble").textContent = error.message));
