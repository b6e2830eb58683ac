// Connects the window's C++ to a canvas, to the browser's events and to workers.
// @ts-check

/** @typedef {Record<string, any>} Engine What bindings.cpp exports. */
/** @typedef {{script: string, module: WebAssembly.Module}} Build */
/** @typedef {{worker: Worker, orders: number[], unwantedSince: number}} Helper */

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);
/** @type {(tag: string, properties: object) => any} */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
/** @type {(error: any) => string} */
const fail = (error) => (find("#notice").textContent = `dpchaos has stopped: ${error.message}`);

/** @param {string} text Base64 of gzip. */
function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length).map((_, i) => letters.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/**
 * Workers get this function as text, so it may use nothing else of this file.
 * @param {WebAssembly.Module} module
 * @returns {Promise<Engine>}
 */
function instantiate(module) {
  return /** @type {any} */ (globalThis).startEngine({
    /** @type {(imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance) => void) => void} */
    instantiateWasm: (imports, ready) => void WebAssembly.instantiate(module, imports).then(ready),
  });
}

/** The same holds for this one, which is a worker's whole program. */
function serve() {
  /** @type {Promise<Engine>} */
  let engine;
  globalThis.onmessage = async ({ data }) => {
    if (data.module) return void (engine = instantiate(data.module));
    try {
      const bytes = (await engine).perform(data).slice();
      globalThis.postMessage({ task: data, bytes }, { transfer: [bytes.buffer] });
    } catch (error) {
      globalThis.postMessage({ message: String(error) });
    }
  };
}

/**
 * @param {{script: string, module: string}} packed
 * @returns {Promise<[Engine, Build]>}
 */
async function load(packed) {
  const module = await WebAssembly.compile(await unpack(packed.module).arrayBuffer());
  const script = await unpack(packed.script).text();
  document.head.append(make("script", { textContent: script }));
  return [await instantiate(module), { script, module }];
}

/** @returns {Promise<[Engine, Build]>} */
async function loadBest() {
  const { fused, unfused } = JSON.parse(find("#engines").textContent);
  const best = await load(fused).catch(() => null);
  const isFused = best?.[0].isFused();
  find("#notice").textContent = isFused
    ? ""
    : "This browser has no fused multiply-add, so the map's last bits differ from dpchaos run.";
  return best && isFused ? best : load(unfused);
}

/**
 * Returns a function that keeps the workers busy.
 * @param {Engine} engine
 * @param {Build} build
 */
function startWorkers(engine, { script, module }) {
  const program = new Blob([`${script}\n${instantiate}\n(${serve})()`], {
    type: "text/javascript",
  });
  const address = URL.createObjectURL(program);
  /** @returns {Helper} */
  function hire() {
    /** @type {Helper} */
    const helper = { worker: new Worker(address), orders: [], unwantedSince: Infinity };
    helper.worker.postMessage({ module });
    helper.worker.onerror = fail;
    helper.worker.onmessage = ({ data }) => {
      if (!data.task) return fail(data);
      helper.orders.shift();
      helper.unwantedSince = Infinity;
      engine.deliver(data.task, data.bytes);
      feed();
    };
    return helper;
  }
  // One core is left for the pendulum.
  const count = Math.min(Math.max(navigator.hardwareConcurrency - 1, 1), 16);
  const helpers = Array.from({ length: count }, hire);
  function feed() {
    const now = performance.now();
    for (const [i, helper] of helpers.entries()) {
      if (helper.orders.length > 0 && !engine.isWanted(helper.orders[0])) {
        helper.unwantedSince = Math.min(helper.unwantedSince, now);
      }
      // Only this stops a worker in the middle of a long task.
      if (now - helper.unwantedSince > 300) {
        helper.worker.terminate();
        helpers[i] = hire();
      }
    }
    // A second task waits in each worker, so that it never waits for a frame to be drawn.
    for (const depth of [1, 2]) {
      for (const [i, { worker, orders, unwantedSince }] of helpers.entries()) {
        const task = orders.length < depth && unwantedSince === Infinity &&
          engine.nextTask(i === 0);
        if (!task) continue;
        orders.push(task.order);
        worker.postMessage(task);
      }
    }
  }
  return feed;
}

/** @type {(name: string, content: BlobPart) => void} */
function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(session: Engine, canvas: HTMLCanvasElement) => void} */
function followPointers(session, canvas) {
  /** @type {Map<number, number[]>} */
  const down = new Map();
  /** @param {MouseEvent} event */
  const place = (event) =>
    [event.offsetX, event.offsetY].map((each) => (each * canvas.width) / canvas.clientWidth);
  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, place(event));
    if (down.size === 1) session.pressButton(place(event));
  };
  canvas.onpointermove = (event) => {
    const before = down.get(event.pointerId);
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    if (before) down.set(event.pointerId, place(event));
    if (before && other) session.pinch(other, before, place(event));
    else session.movePointer(place(event));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (down.delete(event.pointerId) && down.size === 0) session.releaseButton();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    // A touchpad's pinch arrives as a fine wheel with Ctrl.
    const notch = event.deltaMode !== 0 ? 3 : event.ctrlKey ? 40 : 100;
    session.movePointer(place(event));
    session.turnWheel(-event.deltaY / notch);
  };
}

/**
 * Makes the buttons and the sliders, and returns a function that brings them up to date.
 * @type {(engine: Engine, session: Engine, canvas: HTMLCanvasElement) => () => void}
 */
function makeControls(engine, session, canvas) {
  const [form, adjust, typed] = ["form", "#adjust", "input"].map(find);
  /** @param {boolean} isShown */
  function showForm(isShown) {
    form.hidden = !isShown;
    adjust.setAttribute("aria-expanded", isShown);
  }
  /** @param {string} key As SDL names it. */
  function press(key) {
    if (key === "S") canvas.toBlob((image) => image && save("dpchaos.png", image));
    else if (key !== "F11") session.pressKey(key);
    else if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  }
  /** @type {{key: string, label: string, words: string}[]} */
  const declared = engine.buttons();
  const buttons = declared
    .filter(({ key }) => key !== "F11" || document.fullscreenEnabled)
    .map(({ key, label, words }) =>
      make("button", { value: key, textContent: label, title: `${words} (${key})` })
    );
  for (const button of buttons) {
    button.onclick = (/** @type {MouseEvent} */ event) => {
      press(button.value);
      if (event.detail > 0) button.blur(); // After a click, Space is the window's again.
    };
  }
  find("nav").append(...buttons);
  const sliders = session.sliders().map((/** @type {object} */ _, /** @type {number} */ i) => {
    const input = make("input", { type: "range", max: 1, step: 0.005 });
    input.oninput = () => session.slide(i, input.valueAsNumber);
    const label = make("label", {});
    label.append("", input);
    form.append(label);
    return label;
  });
  adjust.onclick = () => showForm(form.hidden);
  form.onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (session.typeStart(typed.value)) typed.blur();
  };
  globalThis.onkeydown = (event) => {
    const isOwnKey = /^(F\d+|Tab|Escape)$/.test(event.key) || event.metaKey ||
      (event.ctrlKey && !event.altKey);
    const onButton = event.target instanceof HTMLButtonElement &&
      [" ", "Enter"].includes(event.key);
    if (isOwnKey || onButton || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    if (event.key === "Enter") {
      showForm(true);
      typed.select();
    } else if (!event.repeat || /^(ArrowUp|ArrowDown|\.)$/.test(event.key)) {
      // A letter of another alphabet counts as on a US keyboard.
      const key = event.key.charCodeAt(0) > 127 ? event.code.replace("Key", "") : event.key;
      press(
        key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key.replace("Arrow", ""),
      );
    }
  };
  return () => {
    for (const button of buttons) button.setAttribute("aria-pressed", session.isOn(button.value));
    for (const [i, { words, place }] of session.sliders().entries()) {
      sliders[i].firstChild.data = words;
      if (document.activeElement !== sliders[i].lastChild) sliders[i].lastChild.value = place;
    }
  };
}

/**
 * Returns a function that writes the session into the address.
 * @param {Engine} session
 */
function keepAddress(session) {
  let written = session.address();
  const visit = () => location.hash.length > 1 && session.visit(location.hash.slice(1));
  globalThis.onhashchange = visit;
  visit();
  return () => {
    const address = session.address();
    // A notebook's frame has no address of its own.
    if (address === written || location.protocol === "about:") return;
    history.replaceState(null, "", `#${address}`);
    written = address;
  };
}

async function main() {
  const { title, config, angles, cells } = JSON.parse(find("#subject").textContent);
  document.title = title || "dpchaos";
  find("h1").textContent = title;
  const [engine, build] = await loadBest();
  const feed = startWorkers(engine, build);
  /** @type {Record<string, Float64Array>} */
  const stored = {};
  for (const name in cells) {
    stored[name] = new Float64Array(await unpack(cells[name]).arrayBuffer());
  }
  /** @param {string} text */
  const note = (text) => (find("#said").textContent = text);
  const session = engine.openWindow(
    config,
    angles,
    stored,
    { note, save },
    Math.floor(Math.random() * 1e9),
  );
  Object.assign(globalThis, { session, engine }); // For tests, and for the curious.

  const canvas = find("canvas");
  followPointers(session, canvas);
  const updateControls = makeControls(engine, session, canvas);
  setInterval(updateControls, 100);
  setInterval(keepAddress(session), 400); // Browsers limit how often it may change.
  let last = performance.now();
  /** @param {number} now */
  function frame(now) {
    const { clientWidth, clientHeight } = canvas;
    // Every pixel is drawn for each frame, so there is a limit to how many there are.
    const density = Math.min(devicePixelRatio, 2, Math.sqrt(2.2e6 / (clientWidth * clientHeight)));
    const [width, height] = [clientWidth, clientHeight].map((each) =>
      Math.max(Math.round(each * density), 200)
    );
    if (width !== canvas.width || height !== canvas.height) {
      Object.assign(canvas, { width, height });
    }
    session.resize(width, height, density);
    const { buffer, byteOffset, length } = session.frame(Math.max(now - last, 0) / 1000);
    const pixels = new Uint8ClampedArray(buffer, byteOffset, length);
    canvas.getContext("2d", { alpha: false }).putImageData(new ImageData(pixels, width), 0, 0);
    last = now;
    feed();
    requestAnimationFrame(frame);
  }
  requestAnimationFrame(frame);
}

globalThis.addEventListener("error", fail);
main().catch(fail);
