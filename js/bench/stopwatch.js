// Stopwatches that run in the page, so that Playwright's own round trips are not timed.
window.stopwatch = {
  /** Milliseconds from an action until the first frame in which a condition holds. */
  async until(act, isDone) {
    const start = performance.now();
    act();
    do {
      if (performance.now() - start > 120_000) throw new Error(`Never became true: ${isDone}`);
      await new Promise(requestAnimationFrame);
    } while (!isDone());
    return performance.now() - start;
  },

  /** The median milliseconds that an action and the drawing which it sets off take. */
  async perFrame(act, count = 24) {
    const times = [];
    for (let frame = 0; frame < count; frame++) {
      await new Promise(requestAnimationFrame);
      await new Promise(setTimeout);
      const start = performance.now();
      act(frame);
      // Components render in microtasks, a few deep.
      for (let depth = 0; depth < 20; depth++) await null;
      times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b)[count >> 1];
  },

  choose(control, value) {
    control.value = value;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  },

  /** Jump a held pointer to and fro between two shares of an area's height, so that no frame is idle. */
  dragFrames(area, from, to) {
    const { left, top, width, height } = area.getBoundingClientRect();
    return this.perFrame((frame) => {
      const clientY = top + height * (frame % 2 ? to : from);
      area.dispatchEvent(new PointerEvent("pointermove", { clientX: left + width / 2, clientY, buttons: 1 }));
    });
  },

  /** The least that drawing these points can cost: one pixel each, by its label's colour. */
  bareFrames(nPoints, width, height) {
    const [x, y] = [0, 1].map(() => Float32Array.from({ length: nPoints }, Math.random));
    const labels = Uint8Array.from(x, (at) => 8 * at);
    const colors = Uint32Array.from({ length: 8 }, (_, label) => 0xff000000 + 0x123456 * label);
    const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    return this.perFrame(() => {
      pixels.fill(0);
      for (let row = 0; row < nPoints; row++) {
        pixels[((y[row] * height) | 0) * width + ((x[row] * width) | 0)] = colors[labels[row]];
      }
      pen.putImageData(image, 0, 0);
    });
  },
};
