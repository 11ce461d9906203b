import io
import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
import soundfile
import tiny
from PIL import Image
from poses import standing, walking
from rigs import bvh_text
from tiny_audio import clicks

from motionupg.apps.studio.server import serving
from motionupg.apps.studio.workbench import Workbench
from motionupg.formats.bvh import read_bvh

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
AWKWARD = "<img src=x><b>walk ${1} {{a}} &amp on"
PATIENCE = 120_000


@pytest.fixture
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    pytest.importorskip("gradio")
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=PATIENCE)
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS.split())
        # With reduced motion the players open paused, so their pictures can be compared.
        context = chromium.new_context(viewport={"width": 1100, "height": 900}, reduced_motion="reduce")
        context.set_default_timeout(PATIENCE)
        yield context
        chromium.close()


def test_a_browser_drives_the_studio_and_the_player_and_asks_no_other_host(browser, tmp_path, monkeypatch):
    (secret := tmp_path / "secret.txt").write_text("not the studio's")
    monkeypatch.setenv("GRADIO_ALLOWED_PATHS", str(tmp_path))
    asked, faults = [], []
    browser.on("request", lambda request: asked.append(urlsplit(request.url)))
    browser.on("weberror", lambda fault: faults.append(str(fault.error)))

    with serving(Workbench(tiny.pipeline(), {"planning": False, "seed": 3})) as address:
        folder, page = Path(os.environ["GRADIO_TEMP_DIR"]), browser.new_page()
        page.goto(address)
        generate_and_choose(page)
        refuse_bad_files_and_hear_a_good_one(page, tmp_path)
        edit_a_take(page)
        keep_another_tab_apart(browser, address)
        player = download(page, tmp_path)
        page.close()
        assert browser.request.get(f"{address}gradio_api/file={secret}").status == 403
        assert browser.request.get(address, headers={"Host": "elsewhere.invalid"}).status == 400
        assert list(folder.rglob("*.html"))
    assert not folder.exists()

    page = browser.new_page()
    page.goto(player.as_uri())
    orbit_zoom_and_scrub(page)
    assert address.startswith("http://127.0.0.1:")
    assert {url.netloc for url in asked if url.scheme not in ("data", "blob", "file")} == {urlsplit(address).netloc}
    assert not [url for url in asked if url.path.endswith("/x")]
    assert faults == []


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def stage(page):
    return page.frame_locator("#stage iframe")


def drop(page, zone, name, content):
    page.locator(f"#{zone} input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def drag(page, element, start, end):
    """From one share of the element's width to another."""
    box = element.bounding_box()
    page.mouse.move(box["x"] + start * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + end * box["width"], box["y"] + box["height"] / 2)
    page.mouse.up()


def drawn(canvas):
    return canvas.evaluate("canvas => canvas.toDataURL()")


def generate_and_choose(page):
    page.get_by_label("Prompt").fill(AWKWARD)
    page.get_by_label("Duration").fill("1")
    page.get_by_label("Variations").click()
    page.get_by_role("option", name="2").click()
    press(page, "Generate")
    expect(stage(page).locator("h1")).to_have_text(AWKWARD)
    press(stage(page), "Choose")
    expect(stage(page).locator(".chosen header")).to_contain_text("seed 4")
    page.get_by_label("Variations").click()
    page.get_by_role("option", name="1").click()


def refuse_bad_files_and_hear_a_good_one(page, tmp_path):
    page.locator("#plan textarea").fill(f"2-1s: {AWKWARD}")
    press(page, "Apply as an edit")
    expect(page.get_by_test_id("toast-text")).to_contain_text(f"plan line '2-1s: {AWKWARD}': the end is not after")
    drop(page, "dropped", "<img src=x>é.txt", b"words")
    expect(page.get_by_test_id("toast-text").filter(has_text="cannot read")).to_contain_text("é.txt: cannot read .txt")
    assert "motionupg-studio" not in "".join(page.get_by_test_id("toast-text").all_inner_texts())
    expect(page.locator("#plan textarea")).to_have_value(f"2-1s: {AWKWARD}")
    expect(stage(page).locator(".chosen header")).to_contain_text("seed 4")

    soundfile.write(sound := tmp_path / "beat.wav", clicks([0.2], 1), 24000)
    drop(page, "dropped", "<img src=x>.wav", sound.read_bytes())
    expect(page.get_by_label("speech", exact=True)).to_be_visible()
    assert page.locator("img[src=x]").count() == 0
    page.locator("#dropped").get_by_label("Clear").click()
    expect(page.get_by_label("speech", exact=True)).to_be_hidden()


def edit_a_take(page):
    drop(page, "dropped", "my take.bvh", bvh_text(walking(2)).encode())
    expect(stage(page).locator("h1")).to_have_text("my take.bvh")
    plan = page.locator("#plan textarea")
    expect(plan).to_have_value("0-2s: walk forward")
    plan.fill("0-2s: walk forward\n1-1.5s: raise the left hand")
    press(page, "Apply as an edit")
    expect(stage(page).locator("header b")).to_have_text(["Before", "After"])
    expect(stage(page).locator(".bar.left")).to_have_text("raise the left hand")

    # Both players follow one clock and one camera, so they look alike until the edit begins.
    before, after = stage(page).locator("canvas").all()
    at_first = drawn(before)
    drag(page, after, 0.3, 0.7)
    assert at_first != drawn(before) == drawn(after)
    page.get_by_role("tab", name="Edit").click()
    drag(page, stage(page).locator("#track"), 0.25, 0.625)
    expect(page.get_by_label("Start (s)")).to_have_value("0.5")
    expect(page.get_by_label("End (s)")).to_have_value("1.25")
    expect(stage(page).locator(".clock")).to_have_text(["1.25 / 2.00 s"] * 2)
    assert drawn(before) != drawn(after)

    page.get_by_label("Delete", exact=True).check()
    expect(page.get_by_label("Instruction")).to_be_hidden()
    press(page, "Apply the edit")
    expect(stage(page).locator(".chosen header")).to_contain_text("1.25 s")
    page.get_by_label("Show before").uncheck()
    expect(stage(page).locator("canvas")).to_have_count(1)
    press(page, "Undo")
    expect(stage(page).locator("h1")).to_have_text("Edited plan")


def keep_another_tab_apart(browser, address):
    other = browser.new_page()
    other.goto(address)
    press(other, "Loop")
    expect(other.get_by_test_id("toast-text")).to_contain_text("there is no motion yet")
    other.close()


def download(page, tmp_path):
    def saved():
        with page.expect_download() as started:
            press(page, "Download")
        started.value.save_as(path := tmp_path / started.value.suggested_filename)
        return path

    page.get_by_role("tab", name="Download").click()
    (rig := tmp_path / "rig.bvh").write_text(bvh_text(standing(0.2), twists="{}_twist"))
    drop(page, "rig", rig.name, rig.read_bytes())
    expect(page.locator("#rig").get_by_label("Clear")).to_be_visible()
    bvh = read_bvh(saved())
    assert (bvh.rig.names, len(bvh.values)) == (read_bvh(rig).rig.names, 40)
    page.locator("#rig").get_by_label("Clear").click()
    page.get_by_label("Format").click()
    page.get_by_role("option", name="Web page").click()
    return saved()


def orbit_zoom_and_scrub(page):
    def figure():
        """The height of the left limbs in pixels, and how far they are to the right of the right limbs."""
        red, _, blue = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)[:780].T
        left, right = np.argwhere(red - blue > 100), np.argwhere(blue - red > 100)
        return np.ptp(left[:, 1]), left[:, 0].mean() - right[:, 0].mean()

    canvas = page.locator("canvas")
    height, offset = figure()
    # Half a turn shows the person from behind, so left and right change places.
    drag(page, canvas, 0.3, 0.3 + 120 * np.pi / canvas.bounding_box()["width"])
    assert figure()[1] < -20 and offset > 20
    near = drawn(canvas)
    page.mouse.wheel(0, 600 * np.log(2))
    page.wait_for_function("near => document.querySelector('canvas').toDataURL() !== near", arg=near)
    assert figure()[0] == pytest.approx(height / 2, rel=0.15)

    at_first, slider = drawn(canvas), page.get_by_label("Frame")
    drag(page, slider, 0.01, 1)
    expect(page.locator(".clock")).to_have_text("1.95 / 2.00 s")
    assert drawn(canvas) != at_first
