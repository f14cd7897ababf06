name: Check a release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # As root on Debian, ./x installs the three browsers itself.
    container: rust:1.100-trixie
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: apt-get update && apt-get install --yes python3-venv
      - run: git config --global --add safe.directory "$PWD"
      - run: ./x test-release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            dist.zip
            target/archive/*.tar.gz
