"""The studio's theme, and the pieces of HTML in which the layout shows its results."""

import html
from pathlib import Path
from urllib.parse import quote

import gradio as gr

THEME = gr.themes.Default(
    primary_hue="orange",
    neutral_hue="slate",
    spacing_size="sm",
    font=[gr.themes.Font(name) for name in ("system-ui", "sans-serif")],
    font_mono=[gr.themes.Font(name) for name in ("ui-monospace", "monospace")],
).set(
    body_background_fill="#f1f3f7",
    body_background_fill_dark="#12151b",
    block_background_fill_dark="#1c2029",
    button_large_text_size="*text_md",
    button_large_padding="8px 12px",
)
CSS = """
.app { padding: 12px 16px !important; }
.html-container { padding: 0 !important; }
#brand * { font-size: 18px; line-height: 30px; }
#brand b { color: #e87722; }
#tools { flex: 0 0 390px !important; }
#bar { align-items: center; }
#bar > button { flex: none; width: auto; min-width: 0 !important; height: 30px; padding: 0 14px; }
#bar > :not(button), #compare { background: none !important; border: 0 !important; box-shadow: none; }
#compare { padding: 0 8px !important; }
#compare label { justify-content: flex-end; }
#tools :is(input[type=text], textarea[rows='1']) { padding: 7px 10px; }
#kind .wrap { flex-wrap: nowrap; }
#kind label { flex: auto; justify-content: center; padding: 5px 0; }
#kind label.selected { border-color: var(--color-accent); background: var(--color-accent-soft); }
#kind label:has(:focus-visible) { outline: 2px solid var(--color-accent); }
#kind input { position: absolute; opacity: 0; }
#kind label span { margin: 0; }
#stage iframe, #stage .empty {
  box-sizing: border-box; width: 100%; height: max(520px, 100vh - 70px); border-radius: 10px;
  border: 1px solid var(--border-color-primary); background: var(--block-background-fill);
}
#stage .empty { display: grid; place-content: center; gap: 6px; padding: 24px; text-align: center; }
#stage .empty b { font-size: 20px; }
#stage .empty span { color: var(--body-text-color-subdued); }
#stage .pending { opacity: 0.55; }
#plan textarea { font: 13px/1.6 var(--font-mono); }
#link a { color: var(--link-text-color); text-decoration: underline; overflow-wrap: anywhere; }
.drop { border: 0 !important; }
.drop > label { color: var(--block-title-text-color); font-size: var(--text-md); background: none; border: 0; }
.drop button .wrap { min-height: 0; padding: 22px 0 0; font-size: 0; flex-direction: row; }
.drop button .wrap :is(.icon-wrap, .or) { display: none; }
.drop button .wrap::after { content: "Drop a file here, or click"; font-size: 13px; opacity: 0.6; }
"""
BRAND = "<b>motionupg</b> studio"
EMPTY_STAGE = (
    '<div class="empty"><b>Nothing on stage yet</b>'
    "<span>Say what the person does, or drop in music, speech or a take of your own.</span></div>"
)
STAGE_SCRIPT = """
addEventListener("message", ({ source, data }) => {
  if (source !== element.querySelector("iframe")?.contentWindow) return;
  if (data.span) trigger("select", data);
  else trigger("submit", data);
});
addEventListener("beforeunload", (event) => element.querySelector("iframe") && event.preventDefault());
"""
LINK_SCRIPT = 'watch("value", () => element.querySelector("a")?.click());'


def framed(page: str) -> str:
    """Gradio runs no script in the HTML that it is given, so the players have a frame of their own."""
    return f'<iframe title="Stage" sandbox="allow-scripts" allow="autoplay" srcdoc="{html.escape(page)}"></iframe>'


def link_to(path: Path) -> str:
    name = html.escape(path.name)
    return f'<a href="gradio_api/file={quote(path.as_posix())}" download="{name}">{name}</a>'
