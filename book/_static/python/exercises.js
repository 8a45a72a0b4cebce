// Turn each exercise's cell into an editor that runs and checks the reader's code.

(() => {
  const INDENT = "    ";
  const python = new PagePython();
  let running = null; // The exercise whose code the one worker has now.

  const element = (name, className, textContent) =>
    Object.assign(document.createElement(name), { className, textContent });

  /** Type as the reader would, so that Undo still works. */
  const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);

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
    exercise.classList.add("tex2jax_ignore", "mathjax_ignore");
    exercise.innerHTML = `
      <div class="exercise-code">
        <textarea spellcheck="false" autocapitalize="off" autocorrect="off" autocomplete="off"></textarea>
      </div>
      <div class="exercise-bar">
        <button type="button" class="python-button exercise-run">Run and check</button>
        <button type="button" class="python-button exercise-reset"></button>
        <span class="exercise-keys">Shift+Enter runs. Esc, then Tab, moves on.</span>
      </div>
      <div class="exercise-status" role="status"></div>
      <div class="exercise-output" aria-live="polite"></div>`;
    const [editor, runButton, resetButton, status, output] = [
      "textarea", ".exercise-run", ".exercise-reset", ".exercise-status", ".exercise-output",
    ].map((selector) => exercise.querySelector(selector));
    const heading = exercise.closest("section").firstElementChild.textContent.replace(/#$/, "");
    editor.setAttribute("aria-label", `Your code for ${heading}`);

    const saved = new Saved(name);
    let cleared = null; // The reader's code before "Start again", until they type.

    function show(code) {
      if (editor.value !== code) editor.value = code;
      editor.parentElement.dataset.code = code; // A hidden copy gives the editor its height.
      resetButton.textContent = cleared === null ? "Start again" : "Bring my code back";
      resetButton.hidden = cleared === null && code === starter;
    }

    function edit(code) {
      show(code);
      output.classList.add("exercise-stale");
      if (!saved.write(code === starter ? null : code)) {
        status.textContent = "This browser will not save your code, so a reload would lose it.";
      }
    }

    async function run() {
      if (running) python.stop();
      const turn = (running = { exercise });
      await null; // Let the run that was stopped tidy up first.
      const code = editor.value;
      runButton.textContent = "Stop";
      output.replaceChildren();
      python.status = status;
      let result;
      try {
        result = await python.call("page.exercise.run", { code });
      } catch (error) {
        const stopped = "Stopped. If your code never ends, look at the condition of its loop.";
        result = { note: error.name === "AbortError" ? stopped : error.message };
      }
      if (running === turn) running = null;
      if (running?.exercise === exercise) return;
      runButton.textContent = "Run and check";
      output.classList.toggle("exercise-stale", editor.value !== code);
      if (result.printed) output.append(Object.assign(element("pre", "", result.printed), { tabIndex: 0 }));
      for (const picture of result.pictures ?? []) output.insertAdjacentHTML("beforeend", picture);
      if (result.error) output.append(element("pre", "exercise-error", result.error));
      if (result.note) output.append(element("p", "", result.note));
      if (result.verdict) output.insertAdjacentHTML("beforeend", result.verdict); // lib escapes it.
      if (!result.error && !result.note && !result.verdict) {
        output.append(element("p", "", `To check your work, end with the line ${name}`));
      }
    }

    runButton.addEventListener("click", () => (running?.exercise === exercise ? python.stop() : run()));
    resetButton.addEventListener("click", () => {
      const code = cleared ?? starter;
      cleared = cleared === null ? editor.value : null;
      edit(code);
    });
    editor.addEventListener("input", () => {
      cleared = null;
      edit(editor.value);
    });
    addKeys(editor, run);
    const restore = () => show(saved.read() ?? starter);
    saved.watch(restore);
    restore();
    exercise.parentElement.classList.add("exercise-live");
  }

  for (const exercise of document.querySelectorAll("article .exercise")) {
    if (PagePython.unavailable) exercise.append(element("p", "exercise-status", PagePython.unavailable));
    else enliven(exercise);
  }
})();
