"""Run by the tests, alone or under `accelerate launch`: several recipes in one process, whose start is slow.

The argument is a JSON file of jobs. A job has a "script" and its "flags", or "code" to execute. With "refused", the
script must fail for that cause.
"""

import gc
import json
import os
import sys
from pathlib import Path


def reporting(finish):
    def reporting_finish(trainer, *arguments):
        finish(trainer, *arguments)
        report = {
            "world_size": trainer.args.world_size,
            "zero_stage": trainer.model_wrapped.zero_optimization_stage() if trainer.is_deepspeed_enabled else None,
            "log": trainer.state.log_history,
            "codebooks": getattr(trainer.model, "quantizers", None) and trainer.model.quantizers.codebooks.tolist(),
        }
        Path(f"{trainer.args.output_dir}.rank{trainer.args.process_index}.json").write_text(json.dumps(report))

    return reporting_finish


if __name__ == "__main__":
    gc.set_threshold(50_000)
    import pytest
    import torch

    from motionupg.training.trainer import Trainer
    from recipes import run

    if os.environ.get("ACCELERATE_USE_DEEPSPEED"):
        import deepspeed

        # This shortcut between CPU processes takes over a minute to compile, and gloo does the same work.
        deepspeed.ops.__compatible_ops__["deepspeed_shm_comm"] = False
    gc.freeze()  # DeepSpeed asks for many full collections in a run
    Trainer.finish = reporting(Trainer.finish)
    for job in json.loads(Path(sys.argv[1]).read_text()):
        if "code" in job:
            exec(job["code"], {})
        elif "refused" in job:
            with pytest.raises(ValueError, match=job["refused"]):
                run(job["script"], **job["flags"])
        else:
            run(job["script"], **job["flags"])
    if torch.distributed.is_initialized():
        torch.distributed.barrier()
    sys.stdout.flush()
    os._exit(0)  # tearing torch down takes a second
