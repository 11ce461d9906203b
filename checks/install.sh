#!/usr/bin/env bash
# Installs the committed tree as a wheel and from a git URL, and generates a BVH from another directory with each.
# Both borrow the dependencies of .venv, so nothing large is downloaded.
set -euo pipefail
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
python="$root/.venv/bin/python"
libraries=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet "$root" clone
"$python" -m build --outdir dist clone >build.log 2>&1 || { cat build.log; exit 1; }

for source in dist/*.whl "git+file://$root"; do
  "$python" -m venv --clear venv
  venv/bin/pip install --quiet --no-deps "$source"
  echo "$libraries" >"$(venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/borrowed.pth"
  rm -f jump.bvh
  venv/bin/motionupg generate "a person jumps" --duration 3 --seed 0 -o jump.bvh >/dev/null
  venv/bin/python -c '
import pathlib, sys, motionupg
assert motionupg.__file__.startswith(sys.prefix), motionupg.__file__
assert pathlib.Path(motionupg.__file__).with_name("hub_cards").joinpath("model.md").is_file()
assert motionupg.Motion.load("jump.bvh").joints.shape == (60, 22, 3)'
  echo "ok: $source"
done
