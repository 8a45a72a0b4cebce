// What a reader has done on this page, kept in their own browser.

class Saved {
  #key;

  constructor(name) {
    this.#key = `loess-course ${location.pathname.replace(/\.html$/, "")} ${name}`;
  }

  /** The saved text, or null. */
  read() {
    try {
      return localStorage.getItem(this.#key);
    } catch {
      return null;
    }
  }

  /** Save the text, or forget it if it is null. False if the browser forbids that. */
  write(text) {
    try {
      if (text === null) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, text);
      return true;
    } catch {
      return false;
    }
  }

  /** Follow changes made in another tab, so that this one cannot write older work over them. */
  watch(changed) {
    addEventListener("storage", ({ key }) => key === this.#key && changed());
  }
}
