"""Copy a trained model into the package as the starter, with 16-bit weights that load as 32-bit ones."""

from pathlib import Path

import torch

from motionupg.apps.cli import one_line_errors
from motionupg.formats.files import replacing
from motionupg.formats.flags import Parser
from motionupg.model.loading import STARTER, load_text_tokenizer, locate
from motionupg.model.modeling import MotionLM

LIMIT = 36_000_000


def main() -> None:
    parser = Parser(description=__doc__)
    parser.add_argument("run", type=Path, help="a finished run's folder")
    parser.add_argument("--out", type=Path, default=STARTER, help="by default the package's own starter")
    args = parser.parse_args()

    model = MotionLM.from_pretrained(locate(args.run.absolute()))
    with replacing(args.out) as draft:
        model.to(torch.float16).save_pretrained(draft)
        for config in (model.config, model.config.text_config, model.config.motion_config):
            config.dtype, config.name_or_path = torch.float32, ""
        model.config.save_pretrained(draft)
        load_text_tokenizer(args.run).save_pretrained(draft)
        if (card := args.out / "README.md").exists():
            (draft / card.name).write_bytes(card.read_bytes())
        (draft / "model.safetensors").chmod(0o644)  # safetensors writes for its owner alone
        size = sum(path.stat().st_size for path in draft.iterdir())
        if size > LIMIT:
            raise ValueError(f"the starter would take {size:,} bytes, and may take {LIMIT:,}")
    print(f"Packed {size / 1e6:.1f} MB into {args.out}.")


if __name__ == "__main__":
    with one_line_errors():
        main()
