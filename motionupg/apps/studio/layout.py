"""The studio's controls, and which of the workbench's methods each calls."""

import html
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from motionupg.apps.studio.history import History
from motionupg.apps.studio.looks import BRAND, EMPTY_STAGE, LINK_SCRIPT, STAGE_SCRIPT, framed, link_to
from motionupg.apps.studio.stage import stage_html
from motionupg.apps.studio.workbench import EDITS, FORMATS, MAX_VARIATIONS, Draw, Workbench
from motionupg.body.parts import PART_NAMES

_HOUR = 3600


class Layout:
    """folder: the only one that Gradio serves."""

    def __init__(self, bench: Workbench, folder: Path) -> None:
        self.bench, self.folder, bench.notify = bench, folder, self._warn
        self.page = gr.Blocks(
            title="motionupg studio", analytics_enabled=False, fill_width=True, delete_cache=(_HOUR, 24 * _HOUR)
        )
        with self.page:
            self.history = gr.State(History())
            self._stage_parts()
            with gr.Row():
                with gr.Column(elem_id="tools", min_width=300):
                    gr.HTML(BRAND, elem_id="brand")
                    self._making()
                    with gr.Tabs():
                        with gr.Tab("Plan"):
                            self._planning()
                        with gr.Tab("Edit"):
                            self._editing()
                        with gr.Tab("Download"):
                            self._downloading()
                with gr.Column(min_width=420):
                    self._staging()
        # The workbench makes requests take turns at the model, so that undo and downloads need not wait for it.
        self.page.queue(default_concurrency_limit=8)

    def _stage_parts(self) -> None:
        """Every action updates these, so they are made before the place where they are drawn."""
        self.stage = gr.HTML(EMPTY_STAGE, js_on_load=STAGE_SCRIPT, elem_id="stage", render=False)
        self.plan = gr.Textbox(
            label="Plan",
            show_label=False,
            info="Change, add or remove lines. An edit keeps the rest.",
            placeholder="0-2s: walk forward\n1-3s: raise the left hand",
            lines=9,
            max_lines=9,
            autoscroll=False,
            elem_id="plan",
            render=False,
        )
        self.undo = gr.Button("Undo", size="md", interactive=False, render=False)
        self.redo = gr.Button("Redo", size="md", interactive=False, render=False)
        self.compare = gr.Checkbox(True, label="Show before", elem_id="compare", render=False)

    def _making(self) -> None:
        with gr.Group():
            prompt = gr.Textbox(
                label="Prompt", placeholder="a person walks forward, then jumps", max_lines=4, autofocus=True
            )
            dropped = _drop_zone("Music, speech or a take (BVH, FBX)", "dropped")
            sound = gr.Radio(["music", "speech"], value="music", label="The sound is", visible=False)
            with gr.Row():
                duration = _field("Duration (s)", "auto")
                self.seed = _field("Seed", "new", self.bench.first_seed)
                counts = list(range(1, MAX_VARIATIONS + 1))
                self.variations = gr.Dropdown(counts, label="Variations", filterable=False, min_width=80)
        button = gr.Button("Generate", variant="primary")
        self._making_with([button.click, prompt.submit], self.bench.generate, [prompt, duration, dropped, sound])

        def drop(history: History, compare: bool, path: str) -> dict[Any, Any]:
            """A sound stays in the drop zone for the next generation. A take, or a bad file, leaves it."""
            cleared = {dropped: None, sound: gr.update(visible=False)}
            try:
                if self.bench.drop(history, path):
                    return {sound: gr.update(visible=True)}
            except (ValueError, OSError) as error:
                self._warn(error)
                return cleared
            return cleared | self._shown(history, compare)

        self._on(dropped.upload, drop, [self.history, self.compare, dropped], [*self._results, dropped, sound])
        self._on(dropped.clear, lambda: gr.update(visible=False), [], [sound])

    def _planning(self) -> None:
        with gr.Group():
            self.plan.render()
            length = _field("New length (s)", "as the plan implies")
        with gr.Row():
            apply = gr.Button("Apply as an edit", variant="primary", min_width=100)
            regenerate = gr.Button("Regenerate all", min_width=100)
        self._making_with(apply.click, self.bench.apply_plan, [self.plan, length])
        self._making_with(regenerate.click, self.bench.regenerate, [self.plan, length])

    def _editing(self) -> None:
        with gr.Group():
            kind = gr.Radio(list(EDITS), value="Change", label="Kind of edit", show_label=False, elem_id="kind")
            form: dict[str, Any] = {"instruction": _field("Instruction", "raise the left hand")}
            with gr.Row():
                form["start"], form["end"] = _field("Start (s)", "0"), _field("End (s)", "the end")
                form["seconds"] = _field("Seconds to add", "", "2")
            parts = [(name.replace("_", " "), name) for name in PART_NAMES]
            form["parts"] = gr.CheckboxGroup(parts, label="Parts", info="With none ticked, the words decide.")
            form["second"] = _drop_zone("The take to lead into", "second")
        for name, field in form.items():
            field.visible = name in EDITS["Change"]
        button = gr.Button("Apply the edit", variant="primary")

        def edit(history: History, draw: Draw, kind: str, *values: Any) -> None:
            self.bench.edit(history, draw, kind, **dict(zip(form, values, strict=True)))

        def fit(kind: str) -> list[Any]:
            return [gr.update(visible=name in EDITS[kind]) for name in form]

        def pick(event: gr.EventData) -> list[Any]:
            return [f"{time:g}" for time in event.span]

        self._making_with([button.click, form["instruction"].submit], edit, [kind, *form.values()])
        self._on(kind.change, fit, [kind], list(form.values()))
        self._on(self.stage.select, pick, [], [form["start"], form["end"]])

    def _downloading(self) -> None:
        with gr.Group():
            formats = [(name, suffix) for suffix, name in FORMATS.items()]
            suffix = gr.Dropdown(formats, label="Format", filterable=False)
            rig = _drop_zone("Your own character (BVH, GLB, FBX)", "rig")
            with gr.Row():
                fields = [_field("Frame rate", "as it is"), _field("Unit", "m, cm, in"), _field("Up axis", "y, z")]
            with gr.Accordion("If the character's joints are not recognised", open=False):
                joint_map = _drop_zone("Joint map (JSON)", "joint-map")
        button = gr.Button("Download", variant="primary")
        link = gr.HTML(js_on_load=LINK_SCRIPT, elem_id="link")

        def download(history: History, suffix: str, fps: str, *values: str | None) -> Any:
            options = dict(zip(("unit", "up", "rig", "joint_map"), values, strict=True))
            try:
                return link_to(self.bench.export(history, self.folder, suffix, fps, **options))
            except (ValueError, OSError) as error:
                return self._warn(error)

        self._on(button.click, download, [self.history, suffix, *fields, rig, joint_map], [link], busy=link)

    def _staging(self) -> None:
        with gr.Row(elem_id="bar"):
            self._acting(self.undo.render().click, History.undo)
            self._acting(self.redo.render().click, History.redo)
            for how in ("loop", "in_place"):
                button = gr.Button(how.replace("_", " ").capitalize(), size="md")
                self._acting(button.click, lambda history, how=how: self.bench.shape(history, how))
            self.compare.render()
        self.stage.render()

        def choose(history: History, compare: bool, event: gr.EventData) -> Any:
            return self._tried(history, compare, lambda: history.choose(event.choose))

        def redraw(history: History, compare: bool) -> str:
            return self._shown(history, compare)[self.stage]

        self._on(self.stage.submit, choose, [self.history, self.compare], self._results)
        self._on(self.compare.input, redraw, [self.history, self.compare], [self.stage])

    @property
    def _results(self) -> list[Any]:
        return [self.stage, self.plan, self.undo, self.redo]

    def _shown(self, history: History, compare: bool) -> dict[Any, Any]:
        return {
            self.stage: framed(stage_html(history.step, compare)) if history.done else EMPTY_STAGE,
            self.plan: str(history.step.version.plan) if history.done else "",
            self.undo: gr.update(interactive=bool(history.done)),
            self.redo: gr.update(interactive=bool(history.undone)),
        }

    def _making_with(self, triggers: Any, make: Callable, fields: Sequence[Any]) -> None:
        def action(history: History, seed: str, variations: int, *values: Any) -> None:
            make(history, Draw(seed or "", variations), *values)

        self._acting(triggers, action, [self.seed, self.variations, *fields])

    def _acting(self, triggers: Any, action: Callable, fields: Sequence[Any] = ()) -> None:
        def act(history: History, compare: bool, *values: Any) -> Any:
            return self._tried(history, compare, lambda: action(history, *values))

        self._on(triggers, act, [self.history, self.compare, *fields], self._results, busy=self.stage)

    def _tried(self, history: History, compare: bool, action: Callable[[], None]) -> Any:
        try:
            action()
        except (ValueError, OSError) as error:
            return self._warn(error)
        return self._shown(history, compare)

    def _warn(self, error: Exception | str) -> Any:
        """Show the cause, with files by their names alone, and leave every control as it is."""
        message = re.sub(re.escape(str(self.folder)) + r"[/\\]\w+[/\\]", "", " ".join(str(error).split()))
        # A toast is HTML.
        gr.Warning(html.escape(message))
        return gr.skip()

    def _on(self, triggers: Any, call: Callable, inputs: list[Any], outputs: list[Any], busy: Any = None) -> None:
        progress: dict[str, Any] = {"show_progress": "minimal" if busy else "hidden", "show_progress_on": busy}
        gr.on(triggers, call, inputs, outputs, api_visibility="private", **progress)


def _field(label: str, placeholder: str, value: str = "") -> gr.Textbox:
    """Numbers are typed as text too, because a number field would silently take a typo for a blank."""
    return gr.Textbox(value, label=label, placeholder=placeholder, max_lines=1, min_width=80)


def _drop_zone(label: str, name: str) -> gr.File:
    """It takes any file: Gradio's own refusals would show the file's name as HTML."""
    return gr.File(label=label, height=64, elem_id=name, elem_classes="drop")
