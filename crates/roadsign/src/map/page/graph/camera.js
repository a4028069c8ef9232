// Pans and zooms an SVG group by mouse, touch and keyboard.

/** @typedef {{x: number, y: number, width: number, height: number}} Area */
/** @typedef {{clientX: number, clientY: number}} Point */

/** At `legible`, a name is ten pixels high. Only the reader zooms out further. */
export const ZOOM = { least: 0.05, legible: 0.72, fitted: 1.2, most: 3, step: 1.25 };
const MARGIN = 16;
/** A pointer that moves less than this many pixels has clicked. */
const DRAG_START = 4;
const KEY_STEP = 60;

export class Camera {
  #view = { x: 0, y: 0, zoom: 1 };
  /**
   * Where each pointer that is down was last seen.
   * @type {Map<number, PointerEvent>}
   */
  #pointers = new Map();

  /**
   * @param {SVGSVGElement} frame
   * @param {SVGGElement} scene
   */
  constructor(frame, scene) {
    this.frame = frame;
    this.scene = scene;
    frame.onpointerdown = (event) => event.button === 0 && this.#pointers.set(event.pointerId, event);
    frame.onpointermove = (event) => this.#drag(event);
    frame.onpointerup =
      frame.onpointercancel =
      frame.onpointerleave =
        (event) => this.#pointers.delete(event.pointerId);
    frame.addEventListener("dragstart", (event) => event.preventDefault());
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    frame.addEventListener("keydown", (event) => this.#key(event));
    frame.addEventListener("focusin", ({ target }) => {
      if (target instanceof Element && target.matches("a:focus-visible")) this.#reveal(target.getBoundingClientRect());
    });
  }

  /** The size in pixels that a drawing may take. */
  get room() {
    const { width, height } = this.frame.getBoundingClientRect();
    return { width: width - 2 * MARGIN, height: height - 2 * MARGIN };
  }

  /**
   * The zoom at which something of this size fills the frame.
   * @param {{width: number, height: number}} size
   */
  zoomFor({ width, height }) {
    const zoom = Math.min(this.room.width / width, this.room.height / height);
    return Math.max(ZOOM.least, Math.min(zoom, ZOOM.fitted) || 0);
  }

  /**
   * Fills the frame with an area. Where that would take less than the zoom `least`, the area is cut
   * instead, so that the point `focus` is in sight.
   * @param {Area} area
   */
  fit(area = this.scene.getBBox(), least = ZOOM.least, focus = { x: area.x, y: area.y }) {
    const zoom = Math.max(least, this.zoomFor(area));
    /** @type {(axis: "x" | "y", size: "width" | "height") => number} */
    const offset = (axis, size) => {
      const half = Math.min(this.room[size] / zoom, area[size]) / 2;
      const middle = Math.max(area[axis] + half, Math.min(focus[axis], area[axis] + area[size] - half));
      return MARGIN + this.room[size] / 2 - zoom * middle;
    };
    this.#set({ x: offset("x", "width"), y: offset("y", "height"), zoom });
  }

  /**
   * Whether all of an area is in the frame, and large enough to read.
   * @param {Area} area
   */
  shows({ x, y, width, height }) {
    const [view, room] = [this.#view, this.frame.getBoundingClientRect()];
    const [left, top] = [view.x + view.zoom * x, view.y + view.zoom * y];
    const isInside =
      left >= 0 && top >= 0 && left + view.zoom * width <= room.width && top + view.zoom * height <= room.height;
    return isInside && view.zoom >= ZOOM.legible;
  }

  /**
   * Zooms around the middle of the frame.
   * @param {number} steps
   */
  step(steps) {
    const room = this.frame.getBoundingClientRect();
    this.#zoom(ZOOM.step ** steps, { clientX: room.x + room.width / 2, clientY: room.y + room.height / 2 });
  }

  /** @param {{x: number, y: number, zoom: number}} view */
  #set(view) {
    this.#view = view;
    this.scene.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.zoom})`);
  }

  /** @type {(right: number, down: number) => void} */
  #pan(right, down) {
    this.#set({ ...this.#view, x: this.#view.x + right, y: this.#view.y + down });
  }

  /** @type {(factor: number, around: Point) => void} */
  #zoom(factor, { clientX, clientY }) {
    const [old, room] = [this.#view, this.frame.getBoundingClientRect()];
    const zoom = Math.max(ZOOM.least, Math.min(old.zoom * factor, ZOOM.most));
    /** @type {(still: number, offset: number) => number} */
    const around = (still, offset) => still - ((still - offset) * zoom) / old.zoom;
    this.#set({ x: around(clientX - room.x, old.x), y: around(clientY - room.y, old.y), zoom });
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    /** @type {(a: Point, b: Point) => number} */
    const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    const last = this.#pointers.get(event.pointerId);
    if (!last || (!this.frame.hasPointerCapture(event.pointerId) && distance(last, event) < DRAG_START)) return;
    // With the pointer captured, letting go clicks the frame itself and not what is drawn in it.
    this.frame.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find((it) => it !== event);
    if (other) this.#zoom(distance(event, other) / distance(last, other) || 1, other);
    else this.#pan(event.clientX - last.clientX, event.clientY - last.clientY);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    // A touchpad's pinch comes as small turns of the wheel with Control held.
    const perStep = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL ? 3 : event.ctrlKey ? 25 : 100;
    this.#zoom(ZOOM.step ** (-event.deltaY / perStep), event);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const action = {
      ArrowLeft: () => this.#pan(KEY_STEP, 0),
      ArrowRight: () => this.#pan(-KEY_STEP, 0),
      ArrowUp: () => this.#pan(0, KEY_STEP),
      ArrowDown: () => this.#pan(0, -KEY_STEP),
      "+": () => this.step(1),
      "=": () => this.step(1),
      "-": () => this.step(-1),
      0: () => this.fit(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    action();
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {DOMRect} box */
  #reveal(box) {
    const room = this.frame.getBoundingClientRect();
    /** @type {(low: "left" | "top", high: "right" | "bottom") => number} */
    const into = (low, high) =>
      Math.max(0, room[low] + MARGIN - box[low]) + Math.min(0, room[high] - MARGIN - box[high]);
    this.#pan(into("left", "right"), into("top", "bottom"));
  }
}
