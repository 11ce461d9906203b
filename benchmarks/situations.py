"""Plans and motions for ten situations that neither the model nor the writer's examples have seen."""

import argparse
from pathlib import Path

from motionupg.apps.cli import one_line_errors
from motionupg.describing.operators import measure
from motionupg.describing.phrasing import phrase
from motionupg.describing.selection import gist
from motionupg.evaluation.tables import markdown_table
from motionupg.formats.files import write_text
from motionupg.formats.player import page_html, player_block
from motionupg.inference.pipeline import load_pipeline

SITUATIONS = (
    "chased by a bear",
    "meets the queen",
    "a wasp will not leave you alone",
    "the ceiling is very low",
    "wins the lottery",
    "stranded, and a helicopter passes over",
    "the door is stuck",
    "a puddle blocks the way",
    "hears a noise from behind",
    "is told to put their hands up",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--writer", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--endpoint")
    parser.add_argument("--out", type=Path, default=Path("runs/situations.html"), help="a page that plays them all")
    args = parser.parse_args()

    motions = load_pipeline(args.model)(SITUATIONS, duration=6, seed=0, writer=args.writer, endpoint=args.endpoint)
    rows = [["Situation", "The writer's plan", "What the joints did, in brief"]]
    for motion in motions:
        plans = motion.plan, phrase(gist(measure(motion.joints)))
        rows.append([motion.caption, *("; ".join(dict.fromkeys(line.text for line in plan.lines)) for plan in plans)])
    print(markdown_table(rows))
    players = "".join(player_block(motion.joints, motion.caption, motion.plan.lines) for motion in motions)
    write_text(args.out, page_html(f'<div class="players">{players}</div>', "Situations"))


if __name__ == "__main__":
    with one_line_errors():
        main()
