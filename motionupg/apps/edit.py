"""Change part of a motion, insert or delete time, continue it, or join it to another.

All that the edit does not name stays as it was, and a BVH or FBX take is written back on its own rig.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from motionupg.apps.export_options import OUTPUT_HELP, add_export_arguments
from motionupg.apps.model_options import add_pipeline_arguments, open_pipeline, sampling
from motionupg.apps.rig_options import INPUT_HELP, add_rig_arguments, rig_overrides
from motionupg.apps.variations import add_variations, chosen_seeds, outputs, write_all
from motionupg.describing.asked_edits import JOIN_SECONDS, asked_edit, asked_insertion
from motionupg.formats.files import MAX_TYPED_MB, read_text
from motionupg.motion.motion import Motion


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, help=INPUT_HELP)
    add("instruction", nargs="?", help='what to do, or not to do: "raise the left hand", "do not wave"')
    add("-o", "--out", type=Path, required=True, help=OUTPUT_HELP)
    add("--start", type=float, help="seconds; by default the clip's start")
    add("--end", type=float, help="seconds; by default the clip's end")
    add("--parts", nargs="+", help="torso, head, left_arm, right_arm, left_leg, right_leg; by default the words decide")
    kind = parser.add_mutually_exclusive_group().add_argument
    kind("--insert", type=float, metavar="SECONDS", help="put in so much new motion at --start")
    kind("--delete", action="store_true", help="take out the span")
    kind("--plan", help="the motion's plan as it should be; what differs is made anew")
    kind("--plan-file", type=Path, help="the same, from a text file")
    kind("--extend", type=float, metavar="SECONDS", help="continue the motion for so long")
    kind("--join", type=Path, metavar="FILE", help=f"lead into this motion, over --duration seconds ({JOIN_SECONDS:g})")
    add("--duration", type=float, help="seconds: of the gap with --join, or of the result with an edited plan")
    add("--regenerate", action="store_true", help="make the whole clip anew from the edited plan, as FineMotion does")
    add_pipeline_arguments(parser)
    add_variations(parser)
    add_rig_arguments(parser)
    add_export_arguments(parser, reads_motion=True)


def run(args: Namespace) -> None:
    paths, options = outputs(args), sampling(args) | {"seed": chosen_seeds(args)}
    sources = [path for path in (args.input, args.join) if path]
    motion, *second = (Motion.load(path, **rig_overrides(args)) for path in sources)
    for path in paths:
        if path != args.out and path.exists() and any(map(path.samefile, sources)):
            raise ValueError(f"a variation would overwrite the input {path}; choose another output")
    span = {name: getattr(args, name) for name in ("start", "end", "parts", "insert", "delete")}
    plan = read_text(args.plan_file, MAX_TYPED_MB) if args.plan_file else args.plan
    # Each kind is checked before the model is loaded, which a slip in typing should not have to wait for.
    if second or args.extend is not None:
        unused = span | {"regenerate": args.regenerate, "duration": None if second else args.duration}
        if given := [name for name, value in unused.items() if value is not None and value is not False]:
            raise ValueError(f"--{given[0]} does not go with {'--join' if second else '--extend'}")
        seconds = (JOIN_SECONDS if args.duration is None else args.duration) if second else args.extend
        asked_insertion(motion, second[0] if second else None, args.instruction, seconds, seed=0)
        pipe = open_pipeline(args)
        motions = (pipe.between if second else pipe.extend)(
            motion, *second, args.instruction, duration=seconds, **options
        )
    else:
        asked_edit(motion, args.instruction, plan, args.duration, seed=0, **span)
        span |= {"plan": plan, "duration": args.duration, "regenerate": args.regenerate}
        motions = open_pipeline(args).edit(motion, args.instruction, **span, **options)
    write_all(motions, paths, options["seed"], args)
