"""Drives the Review page as its reader would."""

from playwright.sync_api import expect


def viewer(page):
    return page.get_by_test_id("eeg-viewer")


def upload(page, path):
    page.set_input_files("input[type=file]", path)


def open_path(page, path):
    box = page.get_by_role("textbox", name="type a path")
    box.fill(str(path))
    box.press("Enter")


def at(page, start_s):
    expect(viewer(page)).to_have_attribute("data-start-s", str(start_s))


def analysed(page):
    expect(page.get_by_test_id("status")).to_have_attribute("data-complete", "true")


def explained(page, index):
    expect(page.get_by_test_id("evidence")).to_have_attribute("data-index", str(index))


def go_to(page, text):
    page.keyboard.press("g")
    page.keyboard.type(str(text))
    page.keyboard.press("Enter")


def set_alpha(page, alpha):
    page.get_by_role("slider", name="α").fill(str(alpha))
    expect(viewer(page)).to_have_attribute("data-alpha", str(alpha))


def shown_sets(page):
    return [page.get_by_test_id(f"set-{side}").get_attribute("data-set") for side in (0, 1)]


def pixels_of(canvas, variable):
    """The (x, y) of each of a canvas's pixels that is close to a CSS colour or variable."""
    return canvas.evaluate(
        """(canvas, name) => {
          const probe = new OffscreenCanvas(1, 1).getContext("2d");
          probe.fillStyle = getComputedStyle(canvas).getPropertyValue(name) || name;
          probe.fillRect(0, 0, 1, 1);
          const wanted = probe.getImageData(0, 0, 1, 1).data;
          const { width, height } = canvas;
          const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
          const found = [];
          for (let i = 0; i < data.length; i += 4) {
            const close = (c) => Math.abs(data[i + c] - wanted[c]) < 12;
            if (data[i + 3] > 100 && close(0) && close(1) && close(2)) {
              found.push([(i / 4) % width, Math.floor(i / 4 / width)]);
            }
          }
          return found;
        }""",
        variable,
    )


def cut_off(page):
    """The text of whatever lies outside the screen or its panel, or needs scrolling to."""
    return page.evaluate(
        """() => [...document.querySelectorAll(".eegcp *, [data-testid=stMain]")].filter((part) => {
          const box = part.getBoundingClientRect();
          if (box.width < 2 || part.matches("option, .unseen")) return false;
          const frame = part.parentElement.closest(".card, .panel")?.getBoundingClientRect();
          const clips = getComputedStyle(part).overflowY !== "visible";
          return (clips && part.scrollHeight > part.clientHeight + 1)
            || box.right > Math.min(innerWidth, frame?.right ?? Infinity) + 1
            || box.bottom > Math.min(innerHeight, frame?.bottom ?? Infinity) + 1;
        }).map((part) => `${part.className}: ${part.textContent.slice(0, 60)}`)"""
    )
