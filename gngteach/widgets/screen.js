// Glue only: every decision is made in Python. See screen.py for the messages.
const KEYS = [" ", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End", "Escape"];

// Runs `action` at once, and then at most every `ms` milliseconds.
function throttled(ms, action) {
  let timer, wanted;
  const run = () => {
    if ((wanted = Boolean(timer))) return;
    action();
    timer = setTimeout(() => { timer = null; if (wanted) run(); }, ms);
  };
  return run;
}

function render({ model, el }) {
  const stop = new AbortController();
  const on = (target, type, handler) => target.addEventListener(type, handler, { signal: stop.signal });
  const send = (message) => stop.signal.aborted || model.send(message);
  const canvas = el.appendChild(document.createElement("canvas"));
  Object.assign(canvas, { tabIndex: 0, role: "img", ariaLabel: model.get("label") });
  Object.assign(canvas, { width: 580, height: 380 });
  canvas.dataset.lmSuppressShortcuts = "true";

  let shown = 0;
  const acknowledge = throttled(100, () => el.isConnected && send({ kind: "seen", serial: shown }));
  async function draw() {
    const serial = model.get("serial");
    if (!serial) return;
    const image = await createImageBitmap(new Blob([model.get("frame")]));
    if (serial > shown) {
      if (canvas.width !== image.width) Object.assign(canvas, { width: image.width, height: image.height });
      canvas.getContext("2d").drawImage(image, 0, 0);
      canvas.dataset.serial = shown = serial;
      acknowledge();
    }
    image.close();
  }
  model.on("change:serial", draw);
  draw();

  let start, end, moved;
  const spot = (event) => [event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight];
  const dragging = throttled(50, () => start && moved && send({ kind: "drag", start, end, done: false }));
  on(canvas, "pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    [start, moved] = [spot(event), false];
  });
  on(canvas, "pointermove", (event) => {
    if (!start) return;
    end = spot(event);
    moved ||= Math.hypot(end[0] - start[0], end[1] - start[1]) > 0.008;
    if (moved) dragging();
  });
  on(canvas, "pointerup", (event) => {
    if (start) send({ kind: moved ? "drag" : "click", start, end: spot(event), done: true });
    start = null;
    canvas.focus({ preventScroll: true });
  });
  on(canvas, "keydown", (event) => {
    if (!KEYS.includes(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || event.key !== " ") send({ kind: "key", key: event.key, shift: event.shiftKey });
  });
  // After a mouse click on a transport button, the keys belong to the picture.
  on(document, "click", (event) => {
    const mine = event.target.closest?.(".gng-transport button")?.closest(".gng-app")?.contains(el);
    if (mine && event.detail) canvas.focus({ preventScroll: true });
  });

  let width = canvas.width;
  const describe = throttled(300, () => {
    const { dataset, classList } = document.body;
    const dark = dataset.jpThemeLight === "false" || classList.contains("vscode-dark");
    width = canvas.clientWidth || width; // It is 0 while the cell is hidden.
    send({ kind: "display", dark, width: width * devicePixelRatio });
  });
  const observers = [new ResizeObserver(describe), new MutationObserver(describe)];
  observers[0].observe(el);
  observers[1].observe(document.body, { attributeFilter: ["data-jp-theme-light", "data-vscode-theme-kind"] });

  return () => {
    stop.abort();
    model.off("change:serial", draw);
    observers.forEach((observer) => observer.disconnect());
  };
}

export default { render };
