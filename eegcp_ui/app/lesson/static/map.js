// The embedding as a map: the bank, and either one window to drag or a patient's windows.
import { clamp, surface, text } from "/api/static/shared/canvas.js";
import { colour, themed } from "/api/static/shared/theme.js";
import { canvasView, disc, label, path, scale, stroke } from "./plot.js";

const KEY_MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_STEP = 0.1;

// One to a class, so that none relies on colour alone.
const SHAPES = [
  (pen, x, y, r) => pen.arc(x, y, r, 0, 2 * Math.PI),
  (pen, x, y, r) => pen.rect(x - 0.9 * r, y - 0.9 * r, 1.8 * r, 1.8 * r),
  (pen, x, y, r) => path(pen, [[x, y - 1.3 * r], [x + 1.2 * r, y + 0.9 * r], [x - 1.2 * r, y + 0.9 * r]]),
];

export function map(world, change) {
  let box, point;
  const bank = { layer: document.createElement("canvas"), look: null }; // redrawn only when its look changes

  const view = canvasView("Map of the windows, from clean on the left to noisy on the right", (sheet, figure) => {
    const { pen, width, height, em } = sheet;
    box = { left: 5.6 * em, right: width - 0.7 * em, top: 0.7 * em, bottom: height - 1.7 * em };
    const [x, y] = [scale(world.noise, [box.left, box.right]), scale(world.activity, [box.bottom, box.top])];
    const place = ([noise, activity]) => [clamp(x(noise), box.left, box.right), y(activity)];
    const styles = world.classes.map((each) => themed(each.colour));
    const dot = (pen, i, radius) => {
      pen.beginPath();
      SHAPES[world.labels[i]](pen, ...place(world.points[i]), radius);
      pen.fillStyle = figure.point ? styles[world.labels[i]] : colour.muted;
      pen.fill();
    };

    world.classes.forEach(({ name, activity }, i) => label(sheet, name, box.left - em / 2, y(activity), styles[i], "right"));
    for (const [words, noise, align] of [["← clean", world.noise[0], "left"], ["average", 0, "center"], ["noisy →", world.noise[1], "right"]]) {
      text(pen, words, x(noise), height - 0.6 * em, colour.muted, align);
    }
    const look = [width, height, em, devicePixelRatio, colour.muted].join();
    if (bank.look !== look) {
      const under = surface(bank.layer, sheet).pen;
      under.globalAlpha = figure.point && !figure.neighbours.length ? 0.8 : 0.22;
      world.points.forEach((_, i) => dot(under, i, em / 7));
      bank.look = look;
    }
    pen.drawImage(bank.layer, 0, 0, width, height);

    if (figure.point) {
      for (const i of figure.neighbours) dot(pen, i, figure.neighbours.length > 100 ? em / 6 : em / 4.5);
      ring(sheet, ...place(figure.point));
      if (!point) takeInput();
      point ??= figure.point;
    } else {
      for (const covered of figure.covered) disc(pen, ...place(covered), em / 5.5, colour[figure.colour]);
      for (const missed of figure.missed) cross(sheet, ...place(missed));
    }
  });
  const canvas = view.element;

  function move(noise, activity) {
    point = [clamp(noise, ...world.noise), clamp(activity, ...world.activity)];
    change({ noise: point[0], activity: point[1] });
  }

  function drag({ pointerId, offsetX, offsetY }) {
    if (!canvas.hasPointerCapture(pointerId)) return;
    move(scale([box.left, box.right], world.noise)(offsetX), scale([box.bottom, box.top], world.activity)(offsetY));
  }

  function takeInput() {
    Object.assign(canvas, {
      tabIndex: 0,
      role: "application",
      ariaLabel: "The window on the map: drag it, or move it with the arrow keys",
      onpointermove: drag,
      onpointerdown: (event) => {
        canvas.setPointerCapture(event.pointerId);
        drag(event);
      },
      onkeydown: (event) => {
        const [across, up] = KEY_MOVES[event.key] ?? [];
        if (across === undefined) return;
        event.preventDefault();
        move(point[0] + across * KEY_STEP, point[1] + up * KEY_STEP);
      },
    });
  }

  return view;
}

function ring({ pen, em }, x, y) {
  pen.beginPath();
  pen.arc(x, y, em / 2, 0, 2 * Math.PI);
  stroke(pen, colour.panel, em / 2.4);
  stroke(pen, colour.text, em / 5);
}

function cross({ pen, em }, x, y) {
  const arm = em / 3.4;
  path(pen, [[x - arm, y - arm], [x + arm, y + arm]]);
  pen.moveTo(x - arm, y + arm);
  pen.lineTo(x + arm, y - arm);
  stroke(pen, colour.panel, em / 3.5);
  stroke(pen, colour.text, em / 7);
}
