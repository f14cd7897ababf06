#!/usr/bin/env bash
# Installs the command outside the checkout, from ARCHIVE and from the last commit, and tests each on Japanese text.
# Then verifies the packages. usage: check-install.sh ARCHIVE
set -euo pipefail
checkout=$PWD
archive=$(realpath "$1")
directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT
cd "$directory"

check_command() {
    local output
    output=$(printf 'text\n函館市に着いた\n' | "$1" posts predict --posts - --regions municipality 2>/dev/null)
    [[ $output == *,01202,* ]] || { echo "$1 did not find Hakodate: $output" >&2; exit 1; }
}

tar --extract --gzip --file "$archive" --strip-components 1
check_command ./idokoro
cargo install --locked --root installed --git "file://$checkout" idokoro
check_command installed/bin/idokoro
cd "$checkout"
cargo package --locked --workspace --exclude=idokoro-{app,bench-totals,prepare,protocol,view,worker}
