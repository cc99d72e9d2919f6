#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Add the other languages that students may use.
set -euo pipefail
command -v python3 >/dev/null || { apt-get update && apt-get install -y python3; }
cd "$(dirname "$0")"
chmod +x grader
./grader doctor
