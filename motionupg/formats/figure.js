// Draws one pose on a 2D canvas: browsers allow few WebGL contexts, and a report has many players.

const COLOURS = { left: [232, 119, 34], right: [38, 118, 214], centre: [166, 174, 187], face: [40, 47, 60] };
const NEAR = 0.2;

const add = (a, b, k = 1) => a.map((x, i) => x + k * b[i]);
const mix = (a, b, t) => a.map((x, i) => x + t * (b[i] - x));
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => a.map((x) => x / (Math.hypot(...a) || 1));
const towards = (from, to) => unit(add(to, from, -1));
const tint = (colour, k) => `rgb(${mix(colour, k > 0 ? [255, 255, 255] : [10, 16, 30], Math.abs(k))})`;

// Returns point -> [x, y, depth, pixels a metre].
function camera(target, { yaw, pitch, distance }, width, height) {
  const back = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
  const right = [Math.cos(yaw), 0, -Math.sin(yaw)];
  const up = cross(back, right);
  const eye = add(target, back, distance);
  const focal = 1.75 * Math.min(height, 1.15 * width);
  return (point) => {
    const ray = add(point, eye, -1);
    const depth = -dot(ray, back);
    const scale = focal / Math.max(depth, NEAR);
    return [width / 2 + scale * dot(ray, right), height / 2 - scale * dot(ray, up), depth, scale];
  };
}

// The spheres of a palm and of each segment of its fingers.
function hand(at, side) {
  const digits = ["thumb", "index", "middle", "ring", "pinky"].map((name) => [1, 2, 3].map((k) => at[`${side}_${name}${k}`]));
  const palm = [[at[`${side}_wrist`], 0.022], ...digits.map(([knuckle]) => [knuckle, 0.0125]), [digits[2][0], 0.013]];
  const segments = digits.flatMap(([first, second, third], digit) => {
    // No joint marks a fingertip, so the last segment carries on the curl of the two before it.
    const [before, along] = [towards(first, second), towards(second, third)];
    const bend = SKELETON.lastBend * Math.acos(Math.min(1, Math.max(0, dot(before, along))));
    const inwards = unit(add(along.map((x) => x * dot(before, along)), before, -1));
    const tip = add(add(third, along, 0.017 * Math.cos(bend)), inwards, 0.017 * Math.sin(bend));
    const radii = digit ? [0.0105, 0.0092, 0.0082, 0.0072] : [0.016, 0.012, 0.0102, 0.0088];
    const spheres = [first, second, third, tip].map((point, k) => [point, radii[k]]);
    return [0, 1, 2].map((k) => spheres.slice(k, k + 2));
  });
  return [palm, ...segments];
}

// A solid is the convex hull of a few spheres, [centre, radius], of which the first and last give its axis.
function solids(pose) {
  const at = Object.fromEntries(pose.map((point, i) => [SKELETON.names[i], point]));
  const solid = (colour, ...spheres) => ({ colour: COLOURS[colour], spheres });
  const hips = towards(at.right_hip, at.left_hip);
  const across = towards(at.right_shoulder, at.left_shoulder);
  const waist = unit(add(hips, across));
  const pair = (centre, axis, half, radius) => [-half, half].map((k) => [add(centre, axis, k), radius]);
  const chest = mix(at.spine3, mix(at.left_shoulder, at.right_shoulder, 0.5), 0.6);
  const yoke = [[at.right_shoulder, 0.035], [mix(chest, at.neck, 0.5), 0.058], [at.left_shoulder, 0.035]];
  const seat = mix(at.left_hip, at.right_hip, 0.5);

  // The neck-to-head bone leans forward at rest, so the skull stands that much behind it.
  const [, rise, lean] = unit(SKELETON.offsets[SKELETON.names.indexOf("head")]);
  const bone = towards(at.neck, at.head);
  const ahead = unit(cross(across, bone));
  const up = add(bone.map((x) => rise * x), ahead, -lean);
  const forward = add(ahead.map((x) => rise * x), bone, lean);
  const skull = add(add(at.head, up, 0.06), forward, -0.015);
  const eyes = pair(add(skull, forward, 0.084), cross(up, forward), 0.036, 0.014);

  const parts = [
    solid("centre", [seat, 0.07], ...pair(mix(seat, at.pelvis, 0.4), hips, 0.06, 0.088), ...pair(at.spine1, waist, 0.035, 0.078), [at.spine1, 0.07]),
    solid("centre", [at.spine1, 0.07], ...pair(at.spine1, waist, 0.035, 0.078), ...pair(at.spine2, across, 0.045, 0.088), ...pair(chest, across, 0.075, 0.088), ...yoke, [chest, 0.08]),
    solid("centre", [mix(chest, at.neck, 0.6), 0.05], [mix(at.neck, at.head, 0.35), 0.04]),
    solid("centre", [add(add(skull, up, -0.07), forward, 0.028), 0.062], [skull, 0.097]),
    solid("centre", [add(add(skull, forward, 0.095), up, -0.02), 0.01], [add(add(skull, forward, 0.108), up, -0.036), 0.014]),
    ...eyes.map((eye) => solid("face", eye)),
  ];
  for (const side of ["left", "right"]) {
    const [hip, knee, ankle, foot, shoulder, elbow, wrist] =
      ["hip", "knee", "ankle", "foot", "shoulder", "elbow", "wrist"].map((name) => at[`${side}_${name}`]);
    const reach = towards(elbow, wrist);
    const mitten = [[add(wrist, reach, 0.035), 0.034], [add(wrist, reach, 0.095), 0.026]];
    parts.push(
      solid(side, [hip, 0.072], [knee, 0.051]),
      solid(side, [knee, 0.05], [mix(knee, ankle, 0.3), 0.051], [ankle, 0.033]),
      solid(side, [ankle, 0.04], [mix(ankle, foot, 1.15), 0.027]),
      solid(side, [shoulder, 0.052], [elbow, 0.038]),
      solid(side, [elbow, 0.038], [wrist, 0.026]),
      ...(at[`${side}_index1`] ? hand(at, side) : [mitten]).map((spheres) => solid(side, ...spheres)),
    );
  }
  return parts;
}

function hull(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const half = (run) => {
    const kept = [];
    const bendsBack = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) <= (b[1] - a[1]) * (c[0] - a[0]);
    for (const point of run) {
      while (kept.length > 1 && bendsBack(kept.at(-2), kept.at(-1), point)) kept.pop();
      kept.push(point);
    }
    return kept.slice(0, -1);
  };
  return [...half(sorted), ...half(sorted.reverse())];
}

const RING = Array.from({ length: 24 }, (_, i) => [Math.cos((i * Math.PI) / 12), Math.sin((i * Math.PI) / 12)]);

function trace(context, points) {
  points.forEach(([x, y], i) => (i ? context.lineTo(x, y) : context.moveTo(x, y)));
}

function drawFloor(context, project, [x0, , z0]) {
  const tile = 0.5, reach = 10;
  const [i0, j0] = [x0, z0].map((x) => Math.round(x / tile));
  context.lineWidth = 1;
  for (let i = i0 - reach; i < i0 + reach; i++) {
    for (let j = j0 - reach; j < j0 + reach; j++) {
      const fade = 1 - Math.hypot(i + 0.5 - x0 / tile, j + 0.5 - z0 / tile) / (reach - 1);
      if (fade <= 0) continue;
      const corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(([a, b]) => project([(i + a) * tile, 0, (j + b) * tile]));
      if (corners.some((corner) => corner[2] < NEAR)) continue;
      context.beginPath();
      trace(context, corners);
      context.fillStyle = `rgba(110,125,150,${fade * ((i + j) & 1 ? 0.2 : 0.08)})`;
      context.strokeStyle = `rgba(110,125,150,${fade * 0.3})`;
      context.fill();
      context.stroke();
    }
  }
}

function drawPath(context, project, roots) {
  context.beginPath();
  let joined = false;
  for (const [x, , z] of roots) {
    const [u, v, depth] = project([x, 0, z]);
    if (depth > NEAR) joined ? context.lineTo(u, v) : context.moveTo(u, v);
    joined = depth > NEAR;
  }
  context.strokeStyle = "rgba(65,75,90,0.4)";
  context.lineWidth = 2;
  context.stroke();
}

// One path for all parts, so that overlaps are no darker.
function drawShadow(context, project, parts) {
  context.beginPath();
  for (const { spheres } of parts) {
    const rim = spheres.flatMap(([[x, y, z], r]) => RING.map(([c, s]) => project([x + 0.3 * y + r * c, 0, z - 0.2 * y + r * s])));
    if (rim.every((point) => point[2] > NEAR)) trace(context, hull(rim));
  }
  context.fillStyle = "rgba(30,40,60,0.2)";
  context.fill();
}

function drawSolids(context, project, parts) {
  const seen = parts.map(({ colour, spheres }) => {
    const discs = spheres.map(([centre, radius]) => [...project(centre), radius]);
    return { colour, discs, depth: discs.reduce((sum, disc) => sum + disc[2], 0) / discs.length };
  });
  for (const { colour, discs } of seen.filter((part) => part.depth > NEAR).sort((a, b) => b.depth - a.depth)) {
    const rim = hull(discs.flatMap(([x, y, , scale, r]) => RING.map(([c, s]) => [x + scale * r * c, y + scale * r * s])));
    const [x, y] = discs[0];
    // Shading runs across the axis, away from a light at the upper left.
    const angle = Math.atan2(discs.at(-1)[1] - y, discs.at(-1)[0] - x) + Math.PI / 2;
    const [nx, ny] = [Math.cos(angle), Math.sin(angle)];
    const spread = rim.map(([u, v]) => (u - x) * nx + (v - y) * ny);
    const [low, high] = [Math.min(...spread), Math.max(...spread)];
    const light = -(nx * 0.8 + ny * 0.6);
    const shade = context.createLinearGradient(x + low * nx, y + low * ny, x + high * nx, y + high * ny);
    shade.addColorStop(0, tint(colour, -0.2 - 0.2 * light));
    shade.addColorStop(0.5 + 0.22 * light, tint(colour, 0.3));
    shade.addColorStop(1, tint(colour, -0.2 + 0.2 * light));
    context.beginPath();
    trace(context, rim);
    context.closePath();
    context.fillStyle = shade;
    context.strokeStyle = tint(colour, -0.3);
    context.lineWidth = 0.6;
    context.fill();
    context.stroke();
  }
}

function drawScene(context, project, pose, target, path) {
  const parts = solids(pose);
  drawFloor(context, project, target);
  drawPath(context, project, path);
  drawShadow(context, project, parts);
  drawSolids(context, project, parts);
}
