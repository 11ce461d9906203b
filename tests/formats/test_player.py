import base64
import io
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import poses
import pytest
import soundfile
from handed import grasping

from motionupg.formats.player import page_html, player_block, player_html

JOINTS = np.random.default_rng(0).uniform(-1, 1, (60, 22, 3)) + np.array([80, 1, -300])
AWKWARD = "</script><img src=x onerror='alert(1)'> \"$body\" &amp; é"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.clips = [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.clips += [json.loads(value) for name, value in attrs if name == "data-clip"]


def test_the_page_holds_the_joints_to_a_millimetre():
    (clip,) = Page(player_html(JOINTS)).clips
    root = np.frombuffer(base64.b64decode(clip["root"]), "<f4").reshape(60, 1, 3)
    pose = np.frombuffer(base64.b64decode(clip["pose"]), "<i2").reshape(60, 21, 3)
    np.testing.assert_allclose(root + pose / 1000, JOINTS[:, 1:], atol=1e-3)


@pytest.mark.parametrize("seconds", [2, 5])
def test_the_page_holds_the_sound_in_time_and_as_long_as_the_motion(seconds):
    wave = np.zeros(24000 * seconds, np.float32)
    wave[24000:24100] = 0.9
    (clip,) = Page(player_html(JOINTS, audio=wave)).clips
    heard, rate = soundfile.read(io.BytesIO(base64.b64decode(clip["sound"])))
    assert len(heard) / rate == 3
    assert np.argmax(heard > 0.4) / rate == pytest.approx(1, abs=0.002)


def test_words_stay_text():
    page = Page(player_html(JOINTS, AWKWARD, [(0, 1, AWKWARD)]))
    assert page.tags == Page(player_html(JOINTS)).tags
    assert (page.clips[0]["caption"], page.clips[0]["lines"]) == (AWKWARD, [[0, 1, AWKWARD]])


def test_several_players_share_one_script_and_fetch_nothing():
    text = page_html(player_block(JOINTS) * 3, "Report")
    assert (len(Page(text).clips), Page(text).tags.count("script")) == (3, 1)
    assert not re.search(r"https?:|\bsrc=|@import|fetch\(", text)


@pytest.mark.parametrize("joints", [JOINTS[:0], JOINTS[:, :21], JOINTS[0], JOINTS * np.nan])
def test_joints_that_cannot_be_drawn_are_refused(joints):
    with pytest.raises(ValueError, match=r"shape|NaN"):
        player_html(joints)


def shown_by_a_browser(tmp_path, text, address=""):
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    page = tmp_path / "page.html"
    page.write_text(text, encoding="utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --dump-dom" + " --no-sandbox" * (os.geteuid() == 0)
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", page.as_uri() + address]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout


def test_a_browser_opens_it_paused_with_the_current_lines_and_steps_on_a_key(tmp_path):
    press = "<script>onload = () => document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}))</script>"  # noqa: E501
    shown = shown_by_a_browser(
        tmp_path, player_html(JOINTS, "a <b>", [(0, 1, "early"), (1, 2, "middle")]) + press, "#t=1.5"
    )
    assert '<div class="caption">a &lt;b&gt;</div><div class="lines"><div>middle</div></div>' in shown
    assert ">Play</button>" in shown
    assert ">1.55 / 3.00 s<" in shown


STAND_INS = """<script>
var sound, tick, allowed = false;
window.requestAnimationFrame = (callback) => (tick = callback);
window.Audio = function () {
  return (sound = {
    paused: true,
    pause() { this.paused = true; },
    play() { this.paused = !allowed; return allowed ? Promise.resolve() : Promise.reject({ name: "NotAllowedError" }); },
  });
};
onload = async () => {
  const [play, mute, slider, speed, clock] = ["button", ".mute", "input", "select", ".clock"].map((part) => document.querySelector(part));
  const log = [];
  let now = 0;
  const step = async (action) => {
    action();
    await tick((now += 100));
    log.push([mute.textContent, sound.paused, sound.currentTime, sound.playbackRate, parseFloat(clock.textContent)]);
  };
  await step(() => {});
  await step(() => {});
  await step(() => { allowed = true; mute.click(); });
  await step(() => (sound.currentTime = 2));
  await step(() => { slider.value = 10; slider.oninput(); });
  await step(() => { speed.value = 2; play.click(); });
  await step(() => { mute.click(); play.click(); play.click(); });
  document.title = JSON.stringify(log);
};
</script>"""  # noqa: E501


def test_the_motion_plays_while_sound_is_refused_and_then_follows_it(tmp_path):
    page = player_html(grasping(poses.walking(3)), audio=np.zeros(100, np.float32))
    shown = shown_by_a_browser(tmp_path, page.replace("</head>", STAND_INS + "</head>"))
    assert json.loads(re.search("<title>(.*)</title>", shown)[1])[1:] == [
        ["Unmute", True, 0, 1, 0.1],
        ["Mute", False, 0.1, 1, 0.1],
        ["Mute", False, 2, 1, 2],
        ["Mute", True, 2, 1, 0.5],
        ["Mute", False, 0.5, 2, 0.5],
        ["Unmute", True, 0.5, 2, 0.7],
    ]
