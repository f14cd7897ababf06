#!/usr/bin/env bash
# Adds a content hash to the file names that Trunk does not hash, and lists every file for the service worker.
# A page then loads only files of its own release, whatever a cache holds.
set -euo pipefail
cd "$TRUNK_STAGING_DIR"

compute_digest() { cat "$@" | openssl dgst -sha256 -r | cut -c 1-16; }

worker=worker-$(compute_digest worker.js worker_bg.wasm)
dictionary=dictionary-$(compute_digest phrases.bin dictionary.br).bin
world=world-$(compute_digest world.bin).bin
loader=loader-$(compute_digest loader.js).js
mv worker.js "$worker.js"
mv worker_bg.wasm "$worker.wasm"
# Concatenated into one download with another extension, because some hosts decompress .br files.
cat phrases.bin dictionary.br >"$dictionary"
rm phrases.bin dictionary.br
mv world.bin "$world"
mv loader.js "$loader"
page=$(<index.html)
page=${page/UNSTAMPED_WORKER/$worker}
page=${page/UNSTAMPED_DICTIONARY/$dictionary}
page=${page/UNSTAMPED_WORLD/$world}
printf '%s\n' "${page/loader.js/$loader}" >index.html

files=(*)
{
    echo "const RELEASE = \"$(compute_digest "${files[@]}")\";"
    echo "const FILES = {"
    for file in "${files[@]}"; do
        echo "  \"$file\": \"sha256-$(openssl dgst -sha256 -binary "$file" | openssl base64)\","
    done
    echo "};"
    cat "$TRUNK_SOURCE_DIR/static/offline.js"
} >offline.js
