"""Run Khronos's glTF validator on exported GLB files. Needs Node.js; npm fetches the validator into build/."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from samples import sample_motions

from motionupg.apps.cli import one_line_errors

PACKAGE = "gltf-validator@2.0.0-dev.3.10"
HERE = Path(__file__).resolve().parent
HOME = HERE.parent / "build" / "gltf-validator"


def main() -> None:
    motions = sample_motions(__doc__)
    npm, node = shutil.which("npm"), shutil.which("node")
    if not (npm and node):
        raise ValueError("this check needs node and npm on the PATH")
    validator = HOME / "node_modules" / "gltf-validator"
    if not validator.is_dir():
        subprocess.run([npm, "install", "--silent", "--ignore-scripts", "--prefix", HOME, PACKAGE], check=True)
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for name, motion in motions.items():
            paths.append(motion.save(Path(folder, f"{name}.glb")))
            paths.append(motion.save(Path(folder, f"{name} on a GLB rig at 60 fps.glb"), rig=paths[0], fps=60))
        output = subprocess.check_output([node, HERE / "gltf_validator.js", validator, *paths])
    reports = json.loads(output)
    for path, issues in zip(paths, reports, strict=True):
        print(f"{path.name}: {issues['numErrors']} errors, {issues['numWarnings']} warnings")
        for message in [message for message in issues["messages"] if message["severity"] < 2][:5]:
            print(f"    {message['code']} at {message.get('pointer')}: {message['message']}")
    sys.exit(any(issues["numErrors"] for issues in reports))


if __name__ == "__main__":
    with one_line_errors():
        main()
