"""Read what the browser has drawn, in the book or in JupyterLab."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}

# The area inside an SVG path, in square pixels, from points along its outline.
AREA = """path => {
    const length = path.getTotalLength(), toScreen = path.getScreenCTM();
    const at = (i) => path.getPointAtLength((length * i) / 500).matrixTransform(toScreen);
    const outline = Array.from({ length: 501 }, (_, i) => at(i));
    const crosses = outline.slice(1).map((b, i) => outline[i].x * b.y - b.x * outline[i].y);
    return Math.abs(crosses.reduce((a, b) => a + b)) / 2;
}"""
# For each chart on show, the furthest that a tick's label lies from its grid line, in pixels.
MISALIGNMENT = """() => [...document.querySelectorAll(".lib-panel:not([hidden]) .lib-chart")]
    .filter((chart) => chart.offsetWidth)
    .map((chart) => {
        const plot = chart.querySelector(".lib-plot").getBoundingClientRect();
        const grid = chart.querySelector(".lib-grid").getAttribute("d");
        const gaps = (side, lines, start, size) => [...grid.matchAll(lines)].map(([, at], i) => {
            const label = chart.querySelector(`.lib-${side}-ticks`).children[i];
            const box = label.getBoundingClientRect();
            return Math.abs(box[start] + box[size] / 2 - plot[start] - (plot[size] * at) / 2000);
        });
        return Math.max(
            ...gaps("x", /M(\\d+) 0V/g, "left", "width"),
            ...gaps("y", /M0 (\\d+)H/g, "top", "height"),
        );
    })"""
BANDS = "[aria-label='Span and the bootstrap band']"


def settle(page):
    """Wait for the maths and the fonts, and for the page's scripts to finish what follows them."""
    page.wait_for_selector("html.settled", state="attached")
    return page


def unfold(page):
    """Open every fold. Text that is still fading in would lack contrast."""
    settle(page).evaluate("""async () => {
        document.querySelectorAll("article details").forEach((details) => (details.open = true));
        await new Promise((done) => setTimeout(done)); // The toggle events are queued before this.
        await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        document.getAnimations().forEach((fade) => fade.finish());
    }""")
    return page


def serious_findings(page, within):
    options = {"preload": False, "resultTypes": ["violations"]}  # It cannot preload from file://.
    violations = Axe().run(page, context=within, options=options).response["violations"]
    return [
        (violation["id"], node["html"][:120], node["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def band_area(explorer):
    return explorer.locator(".lib-main:visible .lib-plot .lib-band").evaluate(AREA)


def picture(explorer):
    """The paths now on show."""
    paths = explorer.locator(".lib-panel:not([hidden]) .lib-plot path")
    return paths.evaluate_all("paths => paths.map((path) => path.getAttribute('d'))")


def brightness(element, css_property):
    """From 0 for black to 255 for white."""
    colour = element.evaluate("(e, name) => getComputedStyle(e)[name]", css_property)
    return sum(map(float, colour[colour.index("(") + 1 : -1].split(",")[:3])) / 3


def drag(page, handle, x):
    """Drag with the mouse, from the middle of `handle` sideways to x."""
    box = handle.bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, y)
    page.mouse.down()
    page.mouse.move(x, y, steps=4)
    page.mouse.up()


def swipe(page, start, end, steps=6):
    """Draw a finger from one point to another."""
    touch = page.context.new_cdp_session(page)
    for step in range(steps + 1):
        x, y = (a + (b - a) * step / steps for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def explorers(page):
    found = page.locator(".lib-explorer:visible").all()
    assert found
    return found
