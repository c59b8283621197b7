name: Packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-22.04 }
          - { system: windows, runner: windows-latest }
          - { system: macos, runner: macos-latest }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Rust
        run: |
          version=$(sed -n 's/^rust-version = "\([0-9.]*\)".*/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup default "$version"
      - name: Install system packages
        if: matrix.system == 'linux'
        run: ./dev setup
      - name: Install NSIS
        if: matrix.system == 'windows'
        run: |
          choco install nsis --no-progress
          # So that neither Loam nor a game needs the Visual C++ runtime installed.
          echo "RUSTFLAGS=-C target-feature=+crt-static" >> "$GITHUB_ENV"
      - name: Make the packages
        run: python studio/packaging/package.py
      - name: Build a game and play it
        run: |
          target/release/loam new target/trial.mud --template platformer
          target/release/loam build target/trial.mud target/trial
          target/trial/game --headless --frames 60
      - uses: actions/upload-artifact@v4
        with:
          name: loam-${{ matrix.system }}
          path: target/package/*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: loam-player-${{ matrix.system }}
          path: |
            target/release/loam-player
            target/release/loam-player.exe
          if-no-files-found: error
