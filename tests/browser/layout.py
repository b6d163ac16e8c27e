"""Finds what a reader could not read in a widget: text, controls and plots that are hidden or overprinted."""

_FIND = """async (root, smallestType) => {
  for (const _ of "123") await new Promise(requestAnimationFrame);
  const faults = new Set(), SLACK = 2;
  const scale = Number(getComputedStyle(root.querySelector(".cl-lesson")).scale);
  const isShown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const isWithin = (box, frame) => box.left >= frame.left - SLACK && box.right <= frame.right + SLACK
    && box.top >= frame.top - SLACK && box.bottom <= frame.bottom + SLACK;

  const check = (name, box, element) => {
    if (!isWithin(box, { left: 0, top: 0, right: innerWidth, bottom: innerHeight }))
      faults.add(`off screen: ${name}`);
    for (let frame = element; root.contains(frame); frame = frame.parentElement) {
      if (getComputedStyle(frame).overflow === "visible") continue;
      // A nested svg measures its content, and clips to the plot's area.
      const edges = (frame.ownerSVGElement ?? frame).getBoundingClientRect();
      if (!isWithin(box, edges)) faults.add(`clipped: ${name}`);
    }
  };

  const texts = [], walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, element = node.parentElement, name = node.data.trim().slice(0, 40);
    if (!name || !isShown(element) || element.closest(".cl-tooltip, .cl-status")) continue;
    if (scale * parseFloat(getComputedStyle(element).fontSize) < smallestType) faults.add(`small: ${name}`);
    const range = new Range();
    range.selectNode(node);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      const box = { left, right, top: top + height / 6, bottom: bottom - height / 6 };
      check(name, box, element);
      texts.push({ name, element, ...box });
    }
  }
  for (const element of [...root.querySelectorAll("button, input, select, .cl-plot")].filter(isShown))
    check(element.ariaLabel ?? element.className, element.getBoundingClientRect(), element.parentElement);
  for (const area of root.querySelectorAll(".cl-grid .cl-area"))
    if (area.clientHeight < 100) faults.add(`squashed: ${area.closest(".cl-plot").dataset.panel}`);

  const pen = document.createElement("canvas").getContext("2d");
  for (const field of [...root.querySelectorAll("select, input[type=text]")].filter(isShown)) {
    const text = field.selectedOptions?.[0]?.text ?? field.value;
    const { fontSize, fontFamily } = getComputedStyle(field);
    pen.font = `${fontSize} ${fontFamily}`;
    if (pen.measureText(text).width > field.clientWidth - (field.options ? 16 : 0))
      faults.add(`clipped: ${text}`);
  }

  texts.forEach((one, at) => {
    for (const other of texts.slice(at + 1)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      // Centres stand where the data puts them, and each is drawn on a disc of its own.
      const areCentres = [one, other].every(({ element }) => element.closest(".cl-center"));
      if (across > SLACK && down > SLACK && one.element !== other.element && !areCentres)
        faults.add(`overprinted: ${one.name} / ${other.name}`);
    }
  });
  return [...faults];
}"""


def find_faults(lesson, smallest_type=0):
    """``smallest_type`` is in pixels of the screen."""
    return lesson.evaluate(_FIND, smallest_type)


def resizer(page):
    """A function that sets the screen's size. Playwright's own cannot, once the page fills the screen."""
    devtools = page.context.new_cdp_session(page)

    def set_size(width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        devtools.send("Emulation.setDeviceMetricsOverride", metrics)
        page.wait_for_function("([w, h]) => innerWidth === w && innerHeight === h", arg=[width, height])

    return set_size
