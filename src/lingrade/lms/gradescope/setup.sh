#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Written by `lingrade gradescope`.
set -euo pipefail
umask 022 # students' code runs as another user, and imports the libraries

root=$(cd "$(dirname "$0")" && pwd -P)
[ -d "$root/source" ] || root=$(dirname "$root")

apt_install() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

# The system's python3 stays as it is: Gradescope's own harness runs on it.
# Ubuntu 22.04 has 3.10, and of 3.11 only a release candidate, so ours comes from the deadsnakes archive.
make_environment() {
    local python=python$1 folder=$2 requirements=$3
    if ! "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info.releaselevel != "final")' 2>/dev/null; then
        if ! command -v apt-get >/dev/null; then
            echo "This image has neither $python nor apt-get. Choose an Ubuntu base image." >&2
            exit 1
        fi
        apt_install ca-certificates gnupg software-properties-common
        add-apt-repository -y ppa:deadsnakes/ppa
        apt_install "$python" "$python-venv"
    fi
    "$python" -m venv "$folder"
    "$folder/bin/python" -m pip install --no-cache-dir --quiet -r "$requirements"
}

make_environment @PYTHON@ "$root/venv" "$root/source/requirements.txt"
if [ -f "$root/source/course-requirements.txt" ]; then # an adopted course with an environment of its own
    make_environment @COURSE_PYTHON@ "$root/venv/course" "$root/source/course-requirements.txt"
fi
python=$root/venv/bin/python
"$python" -c 'import pyseccomp' 2>/dev/null || apt_install libseccomp2
"$python" -c 'import pyseccomp'

# lingrade is on no index. It is installed in place, where students' code cannot read it.
echo "$root/source/engine" >"$root/venv/lib/python@PYTHON@/site-packages/lingrade.pth"

"$python" -P -m lingrade.lms.gradescope prove "$root" @NAME@ @VISIBILITY@
