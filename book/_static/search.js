// Search PASSAGES, which course_book/search.py wrote. Stemmer and stopwords are Sphinx's.
const SHOWN = 30;
const EXCERPT = 200;
const WORD = /(\d+(?:\.\d+)+|[\p{L}\p{N}]+)/gu; // "5.2" is one word.
// Both the book and the query are brought to one spelling, so it need not be a right one.
const SPELLINGS = [
  [/(?<=...)our/, "or"],
  [/(?<=...[iy])z/, "s"],
  [/(cen|me)tere?/, "$1tre"],
  [/^gray/, "grey"],
  [/scedas/, "skedas"],
];
const stemmer = new Stemmer();

function remembering(work) {
  const known = new Map();
  return (word) => known.get(word) ?? known.set(word, work(word)).get(word);
}

const spell = remembering((word) =>
  SPELLINGS.reduce((text, rule) => text.replace(...rule), word.normalize("NFKC").toLowerCase()),
);
const stem = remembering((word) => stemmer.stemWord(spell(word)));
const wordsOf = (text = "") => text.toLowerCase().replace(/\br(\^2|[- ]squared?)\b/g, "r²").match(WORD) ?? [];
const phraseOf = (text) => ` ${wordsOf(text).map(stem).join(" ")} `;
const matches = (word, asked) => stem(word) === stem(asked) || (asked.length > 3 && spell(word).startsWith(spell(asked)));

/** Zero unless every word is there. A definition comes first, then headings, then frequent use. */
function score({ kind, title, text, bold = "", code }, asked, query) {
  const phrase = phraseOf(query);
  const [inTitle, inText, inCode] = [title, text, code].map((part) => {
    const words = wordsOf(part);
    return asked.map((one) => words.filter((word) => matches(word, one)).length);
  });
  if (asked.some((_, i) => !(inTitle[i] || inText[i] || inCode[i]))) return 0;
  const names = [title, title.replace(/^lib\./, "")].map(phraseOf);
  // Someone who types a dot or an underscore is after code.
  const named = { term: 100, call: /[._]/.test(query) ? 200 : 40, section: 50 };
  const density = (i) => inText[i] / (inText[i] + 1 + text.length / 500);
  return (
    (names.includes(phrase) ? named[kind] : 0) +
    45 * bold.split("|").map(phraseOf).includes(phrase) +
    10 * (asked.length > 1 && names[0].includes(phrase)) +
    5 * (asked.length > 1 && phraseOf(text).includes(phrase)) +
    asked.reduce((sum, _, i) => sum + 0.1 + (kind === "call" ? 0.5 : 1) * (6 * !!inTitle[i] + 6 * density(i)), 0)
  );
}

/** The text from the sentence with the most of the words, with those words marked. */
function excerpt(text, asked) {
  const sentences = text.split(/(?<=[.?!] )/);
  const hits = sentences.map((s) => asked.filter((one) => wordsOf(s).some((w) => matches(w, one))).length);
  let rest = sentences.slice(hits.indexOf(Math.max(...hits))).join("");
  const first = [...rest.matchAll(WORD)].find(([w]) => asked.some((one) => matches(w, one)));
  if (first?.index > EXCERPT - 40) rest = `…${rest.slice(rest.indexOf(" ", first.index - 60))}`;
  if (rest.length > EXCERPT) rest = `${rest.slice(0, rest.lastIndexOf(" ", EXCERPT))} …`;
  return rest.split(WORD).map((piece) =>
    asked.some((one) => matches(piece, one)) ? element("mark", {}, piece) : piece,
  );
}

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function search(query) {
  const telling = wordsOf(query).filter((word) => !stopwords.includes(word));
  const asked = telling.length ? telling : wordsOf(query);
  const found = PASSAGES.map((passage) => [asked.length && score(passage, asked, query), passage])
    .filter(([points]) => points)
    .sort(([a], [b]) => b - a);
  const results = found.slice(0, SHOWN).map(([, { url, page, title, text }]) => {
    // The page marks the words as it spells them, and would take "5.2" for every 5 and every 2.
    const spelt = wordsOf(`${title} ${text}`).filter((word) => asked.some((one) => matches(word, one)));
    const highlight = [...new Set([...asked, ...spelt])].filter((word) => !word.includes(".")).join(" ");
    const href = url.replace("#", `?${new URLSearchParams({ highlight })}#`);
    const place = element("small", {}, page === title ? "" : page);
    return element("li", {}, element("a", { href }, title), " ", place, element("p", {}, ...excerpt(text, asked)));
  });
  document.getElementById("search-results").replaceChildren(...results);
  const count = found.length > SHOWN ? `The best ${SHOWN} of ${found.length}` : found.length || "No";
  document.getElementById("search-count").textContent =
    asked.length ? `${count} passage${found.length === 1 ? "" : "s"} for “${query}”.` : "";
}

const field = document.querySelector("article input[type=search]");
field.value = new URLSearchParams(location.search).get("q") ?? "";
field.addEventListener("input", () => {
  search(field.value);
  history.replaceState(null, "", `?${new URLSearchParams({ q: field.value })}`);
});
search(field.value);
if (!field.value) field.focus();
