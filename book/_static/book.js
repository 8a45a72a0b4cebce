// What the book adds to its theme's behaviour. Every page reads well without it.
(() => {
  // The theme's icons would otherwise search the page again whenever a slider or maths changed it.
  window.FontAwesomeConfig = { observeMutations: false };

  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  /** Mark the words of a search, by painting over them: the page itself is not changed. */
  function highlightSearch(article) {
    const words = new URLSearchParams(location.search).get("highlight")?.match(/[\p{L}\p{N}]+/gu);
    if (!words || !CSS.highlights) return;
    const pattern = new RegExp(`(?<!\\p{L})(${words.join("|")})`, "giu");
    const marks = new Highlight();
    const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
      if (text.parentElement.closest(".lib-explorer, .lib-quiz, .math, script, style")) continue;
      for (const { index, 0: word } of text.data.matchAll(pattern)) {
        const [startOffset, endOffset] = [index, index + word.length];
        marks.add(new StaticRange({ startContainer: text, startOffset, endContainer: text, endOffset }));
      }
    }
    CSS.highlights.set("search", marks);
    addEventListener("keydown", ({ key }) => key === "Escape" && marks.clear());
  }

  /** Beside a glossary or reference entry, link back to the very words that led to it. */
  function offerWayBack(article) {
    article.addEventListener("click", ({ target }) => {
      const link = target.closest("a.term, a.call");
      if (link) sessionStorage.setItem(`from ${link.href}`, new URL(`#${link.id}`, location));
    });
    const href = sessionStorage.getItem(`from ${location.href}`);
    if (!href) return;
    const back = Object.assign(document.createElement("a"), { href, className: "way-back" });
    back.textContent = "← Back to the passage";
    document.getElementById(location.hash.slice(1))?.append(back);
  }

  /** Show what the address points to, even inside a fold or after maths has moved it. */
  function landOnTarget() {
    const target = document.getElementById(location.hash.slice(1));
    const fold = target?.closest("details");
    if (fold) fold.open = true;
    target?.scrollIntoView({ behavior: "instant" });
  }

  function closeMenusAfterChoice() {
    for (const link of all(".bd-sidebar-secondary a, .bd-sidebar-primary a")) {
      link.addEventListener("click", () => link.closest("dialog")?.close());
    }
  }

  function printInLightColours() {
    const { dataset } = document.documentElement;
    let onScreen;
    addEventListener("beforeprint", () => ([onScreen, dataset.theme] = [onScreen ?? dataset.theme, "light"]));
    addEventListener("afterprint", () => ([dataset.theme, onScreen] = [onScreen, undefined]));
  }

  /** Give each cell its column's name, and each row its own headings, ready for stacking. */
  function labelCells(table) {
    for (const cell of all("tbody th[rowspan]", table).sort((a, b) => b.cellIndex - a.cellIndex)) {
      const { rowSpan, parentElement: row } = cell;
      cell.removeAttribute("rowspan");
      for (let i = 1; i < rowSpan; i++) table.rows[row.rowIndex + i].prepend(cell.cloneNode(true));
    }
    const headings = all("thead tr", table).map((row) =>
      [...row.cells].flatMap((cell) => Array(cell.colSpan).fill(cell.innerText.trim())),
    );
    for (const cell of all("tbody :is(td, th)", table)) {
      cell.dataset.label = headings.map((row) => row[cell.cellIndex] ?? "").join(" ").trim();
    }
  }

  /** A table too wide for the page becomes a block for each row, so that nothing is cut off. */
  function fitTables(tables) {
    for (const table of tables) {
      const box = table.closest(".text_html, .pst-scrollable-table-container") ?? table.parentElement;
      table.classList.remove("stacked");
      table.classList.toggle("stacked", box.scrollWidth > box.clientWidth);
    }
  }

  /** Whatever still scrolls sideways within the page must be within the keyboard's reach. */
  function makeScrollersFocusable(article) {
    for (const box of all("pre, div.math, mjx-container, .text_html, .pst-scrollable-table-container", article)) {
      if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    }
  }

  let readerHasMoved = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  for (const move of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(move, () => (readerHasMoved = true), { passive: true });
  }

  addEventListener("DOMContentLoaded", () => {
    const article = document.querySelector("article");
    const tables = all("table.dataframe, table.table", article);
    const fit = () => (fitTables(tables), makeScrollersFocusable(article));
    tables.forEach(labelCells);
    offerWayBack(article);
    closeMenusAfterChoice();
    printInLightColours();
    fit();
    addEventListener("resize", fit);
    article.addEventListener("toggle", fit, { capture: true });
    addEventListener("load", async () => {
      await window.MathJax?.startup?.promise;
      await document.fonts.ready;
      fit();
      highlightSearch(article);
      if (!readerHasMoved) landOnTarget();
      document.documentElement.classList.add("settled");
    });
  });
})();
