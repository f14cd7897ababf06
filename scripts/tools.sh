# Finds or installs the tools that ./x needs. Sourced, never run.
# shellcheck shell=bash

export PATH=$IDOKORO_CACHE/tools/bin:$IDOKORO_CACHE/prebuilt/bin:$PATH

has_command() { command -v "$1" >/dev/null; }

exit_with_error() {
    echo "x: $*" >&2
    exit 1
}

# Cargo itself refuses a Rust older than Cargo.toml asks for.
install_wasm_target() {
    has_command rustup || exit_with_error "install rustup (https://rustup.rs) first"
    [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]] || rustup target add wasm32-unknown-unknown
}

# These tools run for seconds, so only the libraries that parse and write WebAssembly are worth optimising.
install_crate() {
    local package options=(--debug --config profile.dev.debug=false --config profile.dev.debug-assertions=false)
    for package in walrus wasm-bindgen-cli-support wasm-encoder wasmparser; do
        options+=(--config "profile.dev.package.$package.opt-level=1")
    done
    cargo install --locked --root "$IDOKORO_CACHE/tools" "${options[@]}" "$@"
}

install_site_tools() {
    install_wasm_target
    # conda-forge has binaries of both.
    if ! has_command trunk && has_command micromamba; then
        micromamba create --yes --quiet --prefix "$IDOKORO_CACHE/prebuilt" --channel conda-forge trunk=0.21.14 binaryen=121
    fi
    has_command trunk || install_crate trunk@0.21.14
    # The command's version must equal the library's. Its default features only add TLS to its test runner.
    local version
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    [[ $(wasm-bindgen --version 2>/dev/null) == *" $version" ]] ||
        install_crate "wasm-bindgen-cli@$version" --bin wasm-bindgen --no-default-features
    # Trunk downloads wasm-opt itself unless it is offline.
    if has_command wasm-opt; then export TRUNK_OFFLINE=true; fi
}

install_node_packages() {
    has_command npm || exit_with_error "install Node.js 26 or later first"
    [[ tests/node_modules/.package-lock.json -nt tests/package-lock.json ]] || npm --prefix tests ci
}

# usage: run_python lint|bench ARGS
run_python() { "$IDOKORO_CACHE/python-$1/bin/python" "${@:2}"; }

# Creates the virtual environment `lint` or `bench` from bench/requirements-NAME.txt.
install_python_packages() {
    local requirements=bench/requirements-$1.txt directory=$IDOKORO_CACHE/python-$1
    cmp -s "$requirements" "$directory/requirements.txt" && return
    has_command python3 || exit_with_error "install Python 3.10 or later first"
    python3 -m venv "$directory"
    run_python "$1" -m pip install --quiet --requirement "$requirements"
    cp "$requirements" "$directory/requirements.txt"
}

# Uses apt where it can. Otherwise Chromium is Playwright's own, and the Firefox and WebKit tests are skipped
# (in CI they fail). WebKitGTK has no headless mode, so it needs xvfb-run.
install_browsers() {
    local packages=()
    has_command chromium || packages+=(chromium fonts-noto-cjk)
    has_command firefox || has_command firefox-esr || packages+=(firefox-esr)
    has_command WebKitWebDriver || packages+=(webkit2gtk-driver xvfb xauth)
    if ((${#packages[@]})) && has_command apt-get && [[ $EUID == 0 ]]; then
        apt-get update --quiet
        DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends "${packages[@]}"
    fi
    install_node_packages
    has_command chromium || npm --prefix tests exec playwright install chromium
}

export_browser_paths() {
    if has_command chromium; then export CHROMIUM=${CHROMIUM:-$(command -v chromium)}; fi
    export FIREFOX=${FIREFOX:-$(command -v firefox-esr || command -v firefox || true)}
    if has_command xvfb-run; then export WEBKIT=${WEBKIT:-$(command -v WebKitWebDriver || true)}; fi
}

install_duckdb_wasm() {
    local directory=$IDOKORO_CACHE/duckdb package=node_modules/@duckdb/duckdb-wasm/dist
    mkdir -p "$directory"
    cp bench/one_cell.sql "$directory"
    [[ -f $directory/duckdb.js ]] || (
        cd "$directory"
        npm install --silent --prefix . @duckdb/duckdb-wasm@1.32.0 esbuild@0.28.2
        cp "$package"/{duckdb-eh.wasm,duckdb-browser-eh.worker.js} .
        echo '<input type="file" multiple>' >duckdb.html
        npx esbuild "$package/duckdb-browser.mjs" --bundle --format=esm --log-level=error --outfile=duckdb.js
    )
}
