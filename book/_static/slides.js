// Give each question of a quiz a slide of its own.
for (const slide of document.querySelectorAll(".slide:has(.lib-quiz)")) {
  const copies = [...slide.querySelectorAll("fieldset")].map((_, kept) => {
    const copy = slide.cloneNode(true);
    copy.querySelectorAll("fieldset").forEach((question, i) => i === kept || question.remove());
    return copy;
  });
  slide.replaceWith(...copies);
}

// A figure's caption would answer the question above it, so it comes one step later.
for (const slide of document.querySelectorAll(".slide:has(.finding)")) {
  if (!slide.querySelector("p:has(+ img)")?.textContent.trim().endsWith("?")) continue;
  const asking = slide.cloneNode(true);
  asking.querySelectorAll(".finding").forEach((finding) => (finding.style.visibility = "hidden"));
  slide.before(asking);
}

const slides = [...document.querySelectorAll(".slide")];
const previous = document.getElementById("previous");
const next = document.getElementById("next");
let current = 0;

// Shrink a slide's text until it fits. On a phone it keeps its size and scrolls instead.
function fit(slide) {
  const phone = matchMedia("(max-width: 700px), (max-height: 480px)").matches;
  const content = slide.firstElementChild;
  const overflows = () =>
    content.scrollHeight > content.clientHeight + 1 ||
    [content, ...content.querySelectorAll(".output, div.math")].some((box) => box.scrollWidth > box.clientWidth + 1);
  for (let percent = 100; percent >= 50; percent -= 4) {
    slide.style.setProperty("--scale", percent / 100);
    if (phone || !overflows()) break;
  }
}

function show(index) {
  current = Math.max(0, Math.min(index, slides.length - 1));
  slides.forEach((slide, i) => slide.classList.toggle("current", i === current));
  document.getElementById("position").textContent = `${current + 1} / ${slides.length}`;
  previous.ariaDisabled = current === 0;
  next.ariaDisabled = current === slides.length - 1;
  history.replaceState(null, "", `#${current + 1}`);
  fit(slides[current]);
}

function showLinkedSlide() {
  show((parseInt(location.hash.slice(1)) || 1) - 1);
}

// A control keeps its keys only for someone who came to it with Tab. A lecturer who has clicked on
// one goes on turning the slides.
let tabbed = false;
addEventListener("pointerdown", () => (tabbed = false));
let lastSlider = null;
addEventListener("focusin", ({ target }) => target.type === "range" && (lastSlider = target));

function slideFor({ key, shiftKey, target }) {
  const paging = { PageDown: current + 1, PageUp: current - 1 };
  if (tabbed && target.closest("input, select, textarea")) return paging[key];
  const arrows = { ArrowRight: current + 1, ArrowLeft: current - 1, Home: 0, End: slides.length };
  const space = tabbed && target.closest("button, summary") ? {} : { " ": current + (shiftKey ? -1 : 1) };
  return { ...paging, ...arrows, ...space }[key];
}

function onKey(event) {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (key === "Tab") tabbed = true;
  if (key.toLowerCase() === "f") document.documentElement.requestFullscreen();
  const step = { ArrowUp: 1, ArrowDown: -1 }[key];
  const sliders = [...slides[current].querySelectorAll("[type=range]")];
  const slider = sliders.includes(lastSlider) ? lastSlider : sliders[0];
  if (step && slider && !(tabbed && target.closest("input"))) {
    event.preventDefault(); // A button that was clicked would take the key for itself.
    slider.valueAsNumber += step;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const index = slideFor(event);
  if (index === undefined) return;
  event.preventDefault();
  if (!tabbed || target.closest(".slide")) target.blur();
  show(index);
}

// Capturing, because explorers and quizzes stop the arrow keys from bubbling.
addEventListener("keydown", onKey, { capture: true });
previous.addEventListener("click", () => show(current - 1));
next.addEventListener("click", () => show(current + 1));
addEventListener("hashchange", showLinkedSlide);
addEventListener("resize", () => fit(slides[current]));
addEventListener("change", ({ target }) => target.closest(".lib-quiz") && fit(slides[current]));
addEventListener("load", async () => {
  await MathJax.startup.promise;
  await document.fonts.ready;
  slides.forEach(fit); // All of them, for printing.
  document.documentElement.classList.add("settled");
});
document.body.classList.add("presenting");
showLinkedSlide();
