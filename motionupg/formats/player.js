// Playback and controls for every .motion-player of the page. "#t=1.5" in the address opens them paused at that time.

const HOME = { yaw: 0.5, pitch: 0.2, distance: 4.6 };
const clamp = (x, low, high) => Math.min(high, Math.max(low, x));
const bytes = (text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer;

class Player {
  constructor(element, alone) {
    const clip = JSON.parse(element.dataset.clip);
    const root = new Float32Array(bytes(clip.root));
    this.roots = Array.from({ length: root.length / 3 }, (_, i) => [...root.subarray(3 * i, 3 * i + 3)]);
    this.millimetres = new Int16Array(bytes(clip.pose));
    this.limbJoints = this.millimetres.length / root.length;
    this.lines = clip.lines;
    this.last = this.roots.length - 1;
    this.view = { ...HOME };
    this.frame = 0;

    element.append(document.getElementById("motion-player").content.cloneNode(true));
    [this.canvas, this.button, this.slider, this.speed, this.clock, this.plan] =
      ["canvas", "button", "input", "select", ".clock", ".lines"].map((part) => element.querySelector(part));
    element.querySelector(".caption").textContent = clip.caption;
    this.canvas.ariaLabel = clip.caption || "Motion";
    for (const swatch of element.querySelectorAll("[data-side]")) swatch.style.background = `rgb(${COLOURS[swatch.dataset.side]})`;
    this.slider.max = this.last;
    this.sound = clip.sound && new Sound(bytes(clip.sound), element.querySelector(".mute"), () => this.play(true));
    if (this.sound && alone) this.sound.invite();

    this.listen(alone);
    this.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.visible = true;
    new IntersectionObserver((changes) => (this.visible = changes.at(-1).isIntersecting)).observe(element);
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  listen(alone) {
    const { canvas } = this;
    const pointers = new Map();
    this.button.onclick = () => this.toggle();
    this.slider.oninput = () => this.seek(Number(this.slider.value));
    canvas.onpointerdown = (event) => {
      pointers.set(event.pointerId, event);
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      const before = pointers.get(event.pointerId);
      if (!before) return;
      const other = [...pointers.values()].find((pointer) => pointer !== before);
      const gap = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
      pointers.set(event.pointerId, event);
      if (other) this.look(0, 0, gap(before) / gap(event));
      else this.look((before.clientX - event.clientX) / 120, (event.clientY - before.clientY) / 160, 1);
    };
    canvas.onwheel = (event) => {
      // Among several players the wheel scrolls the page until one is clicked.
      if (!alone && document.activeElement !== canvas) return;
      event.preventDefault();
      this.look(0, 0, Math.exp(event.deltaY / 600));
    };
    canvas.ondblclick = () => {
      this.view = { ...HOME };
      this.draw();
    };
    (alone ? document : canvas).onkeydown = (event) => {
      const action = {
        " ": () => this.toggle(),
        m: () => this.sound && this.sound.toggle(),
        ArrowLeft: () => this.seek(Math.ceil(this.frame) - 1),
        ArrowRight: () => this.seek(Math.floor(this.frame) + 1),
      }[event.key];
      if (!action || event.target.closest("button, select")) return;
      event.preventDefault();
      action();
    };
  }

  look(yaw, pitch, zoom) {
    this.view = {
      yaw: this.view.yaw + yaw,
      pitch: clamp(this.view.pitch + pitch, -0.1, 1.5),
      distance: clamp(this.view.distance * zoom, 1.5, 20),
    };
    this.draw();
  }

  play(playing) {
    this.playing = playing;
    this.button.textContent = playing ? "Pause" : "Play";
    if (this.sound && !playing) this.sound.stop();
  }

  toggle() {
    this.play(!this.playing);
    if (this.sound && this.playing) this.sound.invite();
  }

  seek(frame) {
    this.play(false);
    this.frame = clamp(frame, 0, this.last);
    this.draw();
  }

  advance(seconds) {
    if (!this.playing) return;
    const speed = Number(this.speed.value);
    // While sound plays it is the clock, so the two cannot drift apart.
    const heard = this.sound ? this.sound.follow(this.frame / SKELETON.fps, speed) : null;
    if (heard === null && !this.visible) return;
    this.frame = (heard === null ? this.frame + seconds * SKELETON.fps * speed : heard * SKELETON.fps) % this.roots.length;
    if (this.visible) this.draw();
  }

  pose(frame) {
    const first = 3 * this.limbJoints * frame;
    const offset = (joint) => this.millimetres.subarray(first + 3 * joint, first + 3 * joint + 3);
    const root = this.roots[frame];
    return [root, ...Array.from({ length: this.limbJoints }, (_, joint) => add(root, offset(joint), 0.001))];
  }

  // A weighted mean of the nearby root positions, so that the camera does not bob with each step.
  target() {
    const reach = SKELETON.fps / 2;
    let sum = [0, 0, 0];
    for (let i = Math.ceil(this.frame - reach); i <= this.frame + reach; i++) {
      sum = add(sum, this.roots[clamp(i, 0, this.last)], (1 - Math.abs(i - this.frame) / reach) / reach);
    }
    return [sum[0], Math.max(0.92, sum[1] - 0.2), sum[2]];
  }

  draw() {
    const { canvas } = this;
    const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
    const whole = Math.floor(this.frame);
    const next = this.pose(Math.min(whole + 1, this.last));
    const pose = this.pose(whole).map((joint, i) => mix(joint, next[i], this.frame - whole));
    const target = this.target();
    const path = this.roots.slice(Math.max(0, whole - 10 * SKELETON.fps), whole + 1);

    const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    const context = canvas.getContext("2d");
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.clearRect(0, 0, width, height);
    drawScene(context, camera(target, this.view, width, height), pose, target, path);

    const now = this.frame / SKELETON.fps;
    this.slider.value = whole;
    this.clock.textContent = `${now.toFixed(2)} / ${(this.roots.length / SKELETON.fps).toFixed(2)} s`;
    const current = this.lines.filter(([start, end]) => start <= now && now < end);
    const row = ([, , text]) => Object.assign(document.createElement("div"), { textContent: text });
    this.plan.replaceChildren(...current.map(row));
  }
}

const elements = [...document.querySelectorAll(".motion-player")];
const players = elements.map((element) => new Player(element, elements.length === 1));

function followAddress() {
  const seconds = parseFloat(new URLSearchParams(location.hash.slice(1)).get("t"));
  if (Number.isFinite(seconds)) players.forEach((player) => player.seek(seconds * SKELETON.fps));
}
addEventListener("hashchange", followAddress);
followAddress();

let previous;
requestAnimationFrame(function tick(now) {
  // Capped, so that a tab which was hidden carries on from where it was.
  const seconds = Math.min((now - (previous ?? now)) / 1000, 0.25);
  previous = now;
  players.forEach((player) => player.advance(seconds));
  requestAnimationFrame(tick);
});
