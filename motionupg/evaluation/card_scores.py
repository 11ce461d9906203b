"""A report's scores, as a model's card shows them."""

from pathlib import Path

from transformers import AutoModel

from motionupg.codecs.digests import weights_digest
from motionupg.evaluation.tables import as_markdown
from motionupg.inference.cards import kind_of, public_name, read_mapping


def card_scores(report_path: Path, folder: Path) -> str:
    """Markdown with no local path in it. The report must be of the weights in `folder`."""
    path = report_path / "report.json" if report_path.is_dir() else report_path
    report = read_mapping(path)
    if not report.keys() >= {"model", "dataset", "scores"}:
        raise ValueError(f"{path} is not a report of `motionupg evaluate`")
    if kind_of(folder) == "dataset":
        raise ValueError("a dataset's card has no scores")
    if weights_digest(AutoModel.from_pretrained(folder, trust_remote_code=False)) != report["model"]["weights"]:
        raise ValueError(f"{path} scores other weights than those in {folder}; evaluate these first")
    for part in (report["model"], report["dataset"]):
        part["name"] = Path(public_name(part["name"])).name
    return as_markdown(report)
