// Turn each exercise's cell into an editor that runs and checks the reader's code.

(() => {
  const INDENT = "    ";
  const python = new PagePython();
  let running = null; // The exercise whose code the one worker has now.

  const element = (name, className, textContent) =>
    Object.assign(document.createElement(name), { className, textContent });

  /** Type as the reader would, so that Undo still works. */
  const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);

  /** The second click of a double click would undo the first. */
  const onClick = (button, act) => button.addEventListener("click", ({ detail }) => detail === 2 || act());

  /** End the run, and leave it the reason. Only code that had started can be to blame. */
  function stop(reason) {
    const loading = running.exercise.querySelector(".python-progress");
    const loops = /\bwhile\b/.test(running.code) ? " If your code never ends, look at the condition of its loop." : "";
    running.stopped = loading ? `${reason} Python was still loading, so your code has not run.` : reason + loops;
    python.stop();
  }

  function indentLines(editor, outwards) {
    const { value, selectionStart: start, selectionEnd: end } = editor;
    if (start === end && !outwards) return type(INDENT);
    const first = value.slice(0, start).lastIndexOf("\n") + 1;
    const last = (value + "\n").indexOf("\n", Math.max(start, end - 1));
    const lines = value.slice(first, last);
    const moved = outwards ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^/gm, INDENT);
    if (moved === lines) return;
    editor.setSelectionRange(first, last);
    type(moved);
    if (start !== end) editor.setSelectionRange(first, first + moved.length);
  }

  function startLine(editor) {
    const line = editor.value.slice(0, editor.selectionStart).split("\n").pop();
    type("\n" + line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? INDENT : ""));
  }

  function addKeys(editor, run) {
    let escaped = false;
    editor.addEventListener("keydown", (event) => {
      const { key, shiftKey, ctrlKey, metaKey } = event;
      // Tab indents only once the reader is at work here, so that it can pass an editor by.
      const leaves = escaped;
      if (key !== "Shift") escaped = key === "Escape";
      if (event.isComposing) return;
      if (key === "Enter" && (shiftKey || ctrlKey || metaKey)) run();
      else if (key === "Enter") startLine(editor);
      else if (key === "Tab" && !leaves) indentLines(editor, shiftKey);
      else return;
      event.preventDefault();
    });
    editor.addEventListener("focus", () => (escaped = true));
    editor.addEventListener("click", () => (escaped = false));
  }

  function enliven(exercise) {
    const { name, starter } = exercise.dataset;
    const checked = "checked" in exercise.dataset;
    const runLabel = checked ? "Run and check" : "Run";
    const opening = starter.match(/^from lib\.exercises.*/m)?.[0] ?? "";
    exercise.classList.add("tex2jax_ignore", "mathjax_ignore");
    exercise.innerHTML = `
      <div class="exercise-code">
        <textarea spellcheck="false" autocapitalize="off" autocorrect="off" autocomplete="off"></textarea>
      </div>
      <div class="exercise-bar">
        <button type="button" class="python-button exercise-run">${runLabel}</button>
        <button type="button" class="python-button exercise-reset">Start again</button>
        <button type="button" class="python-button exercise-back">Bring my code back</button>
        <span class="exercise-keys">Shift+Enter runs. Esc, then Tab, moves on.</span>
      </div>
      <div class="exercise-status" role="status"></div>
      <div class="exercise-output" aria-live="polite"></div>`;
    const [editor, runButton, resetButton, backButton, status, output] = [
      "textarea", ".exercise-run", ".exercise-reset", ".exercise-back", ".exercise-status", ".exercise-output",
    ].map((selector) => exercise.querySelector(selector));
    const heading = exercise.closest("section").firstElementChild.textContent.replace(/#$/, "");
    editor.setAttribute("aria-label", `Your code for ${heading}`);

    const saved = new Saved(name);
    const shelf = new Saved(`${name} drafts`);
    let drafts = []; // All that "Start again" has cleared away, the newest last.

    function show(code) {
      if (editor.value !== code) editor.value = code;
      editor.parentElement.dataset.code = code; // A hidden copy gives the editor its height.
      resetButton.hidden = code === starter;
      backButton.hidden = !drafts.length;
    }

    function edit(code) {
      show(code);
      output.classList.add("exercise-stale");
      // The drafts go first: if there is no room for them, the code saved before must stay.
      if (!shelf.write(drafts.length ? JSON.stringify(drafts) : null) || !saved.write(code === starter ? null : code)) {
        status.textContent = "This browser will not save your code, so a reload would lose it.";
      }
    }

    /** Put other code in the editor, and keep these drafts. */
    function swap(code, kept) {
      drafts = [...new Set(kept)].filter((draft) => draft !== starter && draft !== code);
      edit(code);
      if (!backButton.hidden) backButton.focus();
      else resetButton.focus();
    }

    async function run() {
      if (running) stop("Stopped, to run another exercise.");
      const code = editor.value;
      const turn = (running = { exercise, code });
      await null; // Let the run that was stopped tidy up first.
      runButton.textContent = "Stop";
      output.replaceChildren();
      python.status = status;
      let result;
      try {
        result = await python.call("page.exercise.run", { code });
      } catch (error) {
        result = { note: turn.stopped ?? error.message };
      }
      if (running === turn) running = null;
      if (running?.exercise === exercise) return;
      runButton.textContent = runLabel;
      output.classList.toggle("exercise-stale", editor.value !== code);
      report(result, code);
    }

    function report({ printed, pictures = [], error, note, verdict }, code) {
      const say = (words) => output.append(element("p", "", words));
      if (printed) output.append(Object.assign(element("pre", "", printed), { tabIndex: 0 }));
      output.insertAdjacentHTML("beforeend", pictures.join("") + (verdict ?? "")); // lib escapes them.
      if (error) output.append(element("pre", "exercise-error", error));
      if (note) say(note);
      else if (error?.includes("name 'check_") && !code.includes(opening)) say(`Begin with the line ${opening}`);
      else if (checked && !error && !verdict) say(`To check your work, end with the line ${name}`);
      else if (!output.hasChildNodes()) say("Your code ran. To see a result, use print(...) or display(picture).");
    }

    onClick(runButton, () => (running?.exercise === exercise ? stop("Stopped.") : run()));
    onClick(resetButton, () => swap(starter, [...drafts, editor.value]));
    // The present code joins the back of the queue, so that more clicks go round every draft.
    onClick(backButton, () => swap(drafts.at(-1), [editor.value, ...drafts]));
    editor.addEventListener("input", () => edit(editor.value));
    addKeys(editor, run);
    const restore = () => {
      drafts = JSON.parse(shelf.read() ?? "[]");
      show(saved.read() ?? starter);
    };
    saved.watch(restore);
    shelf.watch(restore);
    restore();
    exercise.parentElement.classList.add("exercise-live");
  }

  for (const exercise of document.querySelectorAll("article .exercise")) {
    if (PagePython.unavailable) exercise.append(element("p", "exercise-status", PagePython.unavailable));
    else enliven(exercise);
  }
})();
