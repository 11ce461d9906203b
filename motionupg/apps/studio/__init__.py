"""Make, edit, compare and download motion in a browser."""

import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from motionupg.apps.model_options import add_pipeline_arguments, open_pipeline, sampling
from motionupg.apps.rig_options import add_rig_arguments, rig_overrides


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this computer only)")
    parser.add_argument("--port", type=int, help="by default the first free one from 7860")
    add_pipeline_arguments(parser)
    add_rig_arguments(parser)


def run(args: Namespace) -> None:
    if find_spec("gradio") is None:
        raise ValueError("the studio needs the studio extra: pip install 'motionupg[studio]'")
    if args.port is not None and not 1 <= args.port <= 65535:
        raise ValueError(f"--port must be from 1 to 65535, not {args.port}")
    from motionupg.apps.studio.server import is_loopback, serving
    from motionupg.apps.studio.workbench import Workbench

    bench = Workbench(open_pipeline(args), sampling(args) | {"seed": args.seed}, rig_overrides(args))
    # A kill, or a closed terminal, must also leave no temporary files.
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        signal.signal(getattr(signal, name), lambda *_: sys.exit())
    with serving(bench, args.host, args.port) as address:
        if not is_loopback(args.host):
            print(f"warning: the studio has no login, so anyone who can reach {args.host} can use it", file=sys.stderr)
        print(f"The studio is at {address} (Ctrl+C stops it).", flush=True)
        while True:
            time.sleep(60)
