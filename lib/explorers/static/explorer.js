// Python has drawn the picture and worked out every frame. This only swaps frames in.

/** Returns draw(positions), which shows the frames for one position of each control. */
function animate(root, { controls, frames }) {
  const moving = [...root.querySelectorAll("[data-frames]")];
  const conditional = [...root.querySelectorAll("[data-when]")];
  const trails = [...root.querySelectorAll("[data-trail]")].map(trail);
  const shown = new Map();
  root.classList.add("lib-live");

  return (positions) => {
    for (const element of moving) {
      const { by, texts } = frames[element.dataset.frames];
      const text = texts[by.reduce((at, i) => at * controls[i].texts.length + positions[i], 0)];
      if (shown.get(element) === text) continue;
      shown.set(element, text);
      if (element instanceof SVGElement) element.setAttribute("d", text);
      else if (element.textContent !== text) element.textContent = text;
    }
    for (const panel of conditional) {
      const [control, position] = panel.dataset.when.split(" ").map(Number);
      panel.hidden = positions[control] !== position;
    }
    for (const extend of trails) extend(positions);
  };
}

/** Returns extend(positions), which uncovers a plot as far as its slider has been. */
function trail(plot) {
  const stops = plot.dataset.stops.split(" ").map(Number);
  let [left, right] = [100, 0];
  return (positions) => {
    if (plot.closest(".lib-panel").hidden) return;
    const here = stops[positions[plot.dataset.trail]];
    [left, right] = [Math.min(left, here), Math.max(right, here)];
    // With a little slack, so that a mark at the last stop is not cut in half.
    plot.style.setProperty("--unseen", `0 ${99.2 - right}% 0 ${left - 0.8}%`);
  };
}

/** A browser moves a slider to any finger that lands on it, even one that is scrolling past. */
function ignoreScrolling(slider) {
  let undecided = null;
  slider.addEventListener("touchstart", ({ touches: [finger] }) => {
    undecided = { x: finger.screenX, y: finger.screenY, value: slider.value };
  }, { capture: true, passive: true });
  slider.addEventListener("touchmove", ({ touches: [finger] }) => {
    if (!undecided || undecided.scrolling) return;
    const [across, down] = [finger.screenX - undecided.x, finger.screenY - undecided.y].map(Math.abs);
    if (across > Math.max(down, 6)) undecided = null;
    else if (down > 6) undecided.scrolling = true;
  }, { capture: true, passive: true });
  slider.addEventListener("input", () => {
    if (undecided) [undecided.tapped, slider.value] = [slider.value, undecided.value];
  });
  slider.addEventListener("touchcancel", () => (undecided = null));
  slider.addEventListener("touchend", () => {
    const { tapped, scrolling } = undecided ?? {};
    undecided = null;
    if (!tapped || scrolling) return;
    slider.value = tapped;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

/** A browser scrolls only to the control that Tab reaches. Show what it moves too, as far as fits. */
function showPicture({ key, altKey, metaKey, target, currentTarget: root }) {
  if (key !== "Tab" || altKey || metaKey) return;
  for (const part of [root, root.querySelector(".lib-main:not([hidden])"), target]) {
    part?.scrollIntoView({ block: "nearest", behavior: "instant" });
  }
}

/** In a published page: connect each explorer to its native inputs. */
function connectPage() {
  for (const root of document.querySelectorAll(".lib-explorer:not(.lib-live):has(form)")) {
    const payload = JSON.parse(root.querySelector("[type='application/json']").textContent);
    const draw = animate(root, payload);
    const form = root.querySelector("form");
    const inputs = payload.controls.map(({ name }) => form.elements.namedItem(name));

    const update = () => {
      inputs.forEach((input, i) => {
        if (input.type !== "range") return;
        const text = payload.controls[i].texts[input.value];
        input.setAttribute("aria-valuetext", text);
        input.style.setProperty("--filled", `${(100 * input.value) / (+input.max || 1)}%`);
        input.nextElementSibling.textContent = text;
      });
      draw(inputs.map((input) => Number(input.value)));
    };
    for (const input of form.querySelectorAll("input")) input.disabled = false;
    form.querySelectorAll("[type=range]").forEach(ignoreScrolling);
    form.addEventListener("input", update);
    root.addEventListener("keyup", showPicture);
    update();
  }
}

/** JupyterLab would otherwise take an arrow key to mean another cell. */
function keepArrowKeys(event) {
  if (event.key.startsWith("Arrow")) event.stopPropagation();
}

/** In a notebook: follow the ipywidgets controls that are linked to this widget. */
function render({ model, el }) {
  const payload = model.get("payload");
  el.innerHTML = model.get("markup");
  const draw = animate(el.firstElementChild, payload);
  const traits = payload.controls.map(({ name }) => `position_${name}`);

  // An ipywidgets slider has no name of its own, and announces its position, not its value.
  const nameSliders = () => {
    const box = el.closest(".lib-widget");
    box?.addEventListener("keydown", keepArrowKeys);
    box?.addEventListener("keyup", showPicture);
    payload.controls.forEach(({ label, texts }, i) => {
      const handle = box?.children[i].querySelector("[role=slider]");
      handle?.setAttribute("aria-label", label);
      handle?.setAttribute("aria-valuetext", texts[model.get(traits[i])]);
    });
  };
  const update = () => {
    draw(traits.map((trait) => model.get(trait)));
    requestAnimationFrame(nameSliders);
  };
  for (const trait of traits) model.on(`change:${trait}`, update);
  update();

  // The sliders are in the page by the time this element first has a size.
  const observer = new ResizeObserver(nameSliders);
  observer.observe(el);
  return () => observer.disconnect();
}

export default { render };
