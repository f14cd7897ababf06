#!/usr/bin/env bash
# Builds, serves, tests and measures Idokoro. Each command installs the tools that it lacks into $IDOKORO_CACHE.
set -euo pipefail
cd "$(dirname "$0")"

export IDOKORO_CACHE=${IDOKORO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/idokoro}
# shellcheck source=scripts/tools.sh
source scripts/tools.sh

# Any value but an empty one turns colour off (no-color.org). Trunk accepts only true or false.
if [[ -n ${NO_COLOR:-} ]]; then export NO_COLOR=true; else unset NO_COLOR; fi

# Each package is linted for the target that it runs on.
NATIVE_PACKAGES=(--workspace --exclude idokoro-app --exclude idokoro-protocol --exclude idokoro-worker)
WASM_PACKAGES=(-p idokoro-app -p idokoro-protocol -p idokoro-worker --target wasm32-unknown-unknown --profile quick)

# Runs each argument as a command line, all at once. Waits for all of them, and fails if any failed.
run_concurrently() {
    local command pid pids=() status=0
    for command in "$@"; do
        $command &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid" || status=$?; done
    return "$status"
}

build_site() {
    install_site_tools
    trunk build --release --dist dist "$@"
    rm -f dist.zip
    (cd dist && python3 -m zipfile --create ../dist.zip ./*)
}

# One Cargo run compiles the page and the worker in parallel, where Trunk would compile them in turn.
compile_quick_site() {
    install_wasm_target
    run_concurrently install_site_tools "cargo build --locked ${WASM_PACKAGES[*]}"
}

serve_site() {
    compile_quick_site
    trunk serve "$@"
}

build_quick_site() {
    compile_quick_site
    trunk build
}

lint_native() {
    cargo fmt --all --check
    cargo clippy --locked "${NATIVE_PACKAGES[@]}" --all-targets -- -D warnings
}

list_wasm_features() {
    cargo tree --locked --target wasm32-unknown-unknown --edges normal,build --prefix none --format '{p} {f}' "$@" |
        sed 's/ (\*)$//' | sort -u
}

# Trunk builds the page and the worker in separate runs, which share libraries only if their features are equal.
check_shared_features() {
    local differences
    differences=$(comm -23 <(list_wasm_features -p idokoro-worker) <(list_wasm_features))
    [[ -z $differences ]] || exit_with_error "the page enables more features of these crates than the worker: $differences"
}

lint_wasm() {
    install_wasm_target
    check_shared_features
    cargo clippy --locked "${WASM_PACKAGES[@]}" --all-targets -- -D warnings
}

check_types() {
    install_node_packages
    npm --prefix tests run --silent typecheck
    install_python_packages lint
    run_python lint -m mypy --config-file bench/mypy.ini --cache-dir "$IDOKORO_CACHE/mypy" bench
}

lint_all() {
    lint_native
    lint_wasm
    check_types
}

# Also builds target/debug/idokoro, which the browser tests call.
test_native() {
    cargo test --locked "${NATIVE_PACKAGES[@]}" --exclude idokoro-prepare --exclude idokoro-bench-totals "$@"
}

run_browser_tests() {
    export_browser_paths
    npm --prefix tests test -- "$@"
}

test_browser() {
    test_native --no-run
    build_quick_site
    install_browsers
    run_browser_tests "$@"
}

test_all() {
    install_wasm_target
    check_native() { lint_native; test_native; }
    check_wasm() { lint_wasm; build_quick_site; }
    check_tools() { check_types; install_browsers; }
    run_concurrently check_native check_wasm check_tools
    run_browser_tests
}

# The checks that need the optimised builds, full-size data or the benchmark's Python packages.
test_release() {
    test_native --tests -- --ignored
    local archive
    archive=$(./x release)
    scripts/check-install.sh "$archive"
    build_site
    install_python_packages bench
    run_python bench -m mypy --config-file bench/mypy.ini --cache-dir "$IDOKORO_CACHE/mypy" bench
    install_browsers
    IDOKORO_TEST_RELEASE=true run_browser_tests "$@"
}

# Prints the archive's path.
build_archive() {
    cargo build --locked --profile archive -p idokoro
    local name
    name=$(target/archive/idokoro --version | tr ' ' -)-$(rustc --print host-tuple)
    rm -rf "target/archive/$name"
    mkdir -p "target/archive/$name"
    cp -R target/archive/idokoro README*.md CHANGELOG.md LICENSE-* NOTICE.md crates/text/data/IPADIC-NOTICE.txt docs "target/archive/$name"
    tar --create --gzip --file "target/archive/$name.tar.gz" --directory target/archive "$name"
    echo "target/archive/$name.tar.gz"
}

run_benchmarks() {
    build_site
    install_python_packages bench
    install_browsers
    install_duckdb_wasm
    export_browser_paths
    cargo build --locked --profile archive -p idokoro
    run_python bench bench/run.py target/archive/idokoro "$IDOKORO_CACHE" "$@"
}

rebuild_data() {
    scripts/fetch-sources.sh "$IDOKORO_CACHE/sources"
    cargo run --locked --release -p idokoro-prepare -- build "$IDOKORO_CACHE/sources" crates
}

command=${1:-}
shift || true
case $command in
    serve) serve_site "$@" ;;
    build) build_site "$@" ;;
    release) build_archive ;;
    test) test_all ;;
    test-native) test_native "$@" ;;
    test-browser) test_browser "$@" ;;
    test-release) test_release "$@" ;;
    lint) lint_all ;;
    bench) run_benchmarks "$@" ;;
    bench-totals) cargo run --locked --release -p idokoro-bench-totals -- "$@" ;;
    sample) UPDATE_SAMPLE=true test_native stored_sample_is_current ;;
    data) rebuild_data ;;
    *)
        cat >&2 <<'USAGE'
usage: ./x COMMAND
  serve         serve the site at http://127.0.0.1:8080, and rebuild it after each edit
  build         build the optimised site into dist/ and dist.zip
  release       build an archive of the command line for this platform
  test          lint, and run the Rust and browser tests
  test-native   [CARGO_TEST_ARGS] run only the Rust tests
  test-browser  [PLAYWRIGHT_ARGS] run only the browser tests
  test-release  check the optimised site, the archive and installation from a git URL
  lint          rustfmt, clippy, and the TypeScript and Python type checkers
  bench         [DATA_DIR] [--visits FILE] [--large] time the command line and the page against their peers
  bench-totals  DATA_DIR [--seeds N] measure the error and the interval coverage of the totals
  sample        regenerate the stored result that the page opens with
  data          rebuild the built-in Japan and the dictionary from their source packages
USAGE
        exit 2
        ;;
esac
