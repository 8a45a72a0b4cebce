// Python in a worker, fetched from the book's own files when it is first needed.
// docs/python-in-the-page.md describes the calls.

class PagePython {
  static #script = document.currentScript.src;

  /** Why Python cannot run here, in one line, or "". */
  static unavailable =
    location.protocol === "file:"
      ? "To run Python here, start the book with “python3 run.py serve” (on Windows, “py run.py serve”)."
      : "";

  /** Every error that has stopped Python on this page, even if a second try then worked. */
  static failures = [];

  #status;
  #triedAgain = false;
  #worker = null;
  #waiting = []; // The worker answers in order.

  /** Progress is drawn in the element `status`. */
  constructor(status) {
    this.status = status;
  }

  /** Move the progress to another element. */
  set status(element) {
    element?.replaceChildren(...(this.#status?.childNodes ?? []));
    this.#status = element;
  }

  start() {
    if (this.#worker || PagePython.unavailable) return;
    const address = new URL("worker.js", PagePython.#script);
    this.#worker = new Worker(address, { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#end(new Error("Python could not start. Check your connection, and try again."));
    };
    this.#show({ loaded: 0 });
  }

  /** Call a Python function, such as "page.exercise.run", with keyword arguments. */
  call(name, keywords = {}) {
    if (PagePython.unavailable) return Promise.reject(new Error(PagePython.unavailable));
    this.start();
    return new Promise((resolve, reject) => {
      this.#worker.postMessage({ name, keywords });
      this.#waiting.push({ name, keywords, resolve, reject });
    });
  }

  /** End whatever is running. The next call starts afresh. */
  stop() {
    this.#end(new DOMException("Stopped.", "AbortError"));
  }

  #receive({ progress, ready, unstarted, fatal, error, result }) {
    const failure = unstarted ?? fatal;
    if (failure !== undefined) {
      PagePython.failures.push(failure);
      console.warn(failure);
    }
    if (progress) this.#show(progress);
    else if (ready) this.#status?.replaceChildren();
    else if (unstarted !== undefined) this.#tryAgain(unstarted);
    else if (fatal) this.#end(new Error(fatal));
    else if (error) this.#waiting.shift().reject(Object.assign(new Error(), error));
    else this.#waiting.shift().resolve(result);
  }

  /** WebAssembly can fail to start for a passing reason, such as memory, so it gets a second try. */
  #tryAgain(cause) {
    if (this.#triedAgain) {
      const advice = "Close other tabs to free some memory and try again, or use another browser.";
      return this.#end(new Error(`Python could not start (${cause}). ${advice}`));
    }
    this.#triedAgain = true;
    this.#dismissWorker();
    this.start();
    for (const { name, keywords } of this.#waiting) this.#worker.postMessage({ name, keywords });
  }

  #dismissWorker() {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = null;
  }

  #end(error) {
    this.#dismissWorker();
    this.#triedAgain = false;
    this.#status?.replaceChildren();
    for (const call of this.#waiting.splice(0)) call.reject(error);
  }

  #show({ loaded, total }) {
    if (!this.#status) return;
    if (!this.#status.querySelector(".python-progress")) {
      this.#status.innerHTML = '<label class="python-progress"><progress></progress><span></span></label>';
    }
    const [bar, words] = this.#status.querySelector(".python-progress").children;
    const fetched = loaded >= total;
    if (total && !fetched) bar.value = loaded / total;
    else bar.removeAttribute("value");
    // The words change only once, so that a screen reader is not flooded.
    const text = fetched ? "Starting Python…" : "Fetching Python…";
    if (words.textContent !== text) words.textContent = text;
  }
}

window.PagePython = PagePython;
