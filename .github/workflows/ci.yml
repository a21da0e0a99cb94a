# Tests on three systems. A tag also builds wheels and plain binaries, which are kept as the run's
# artifacts. Nothing is published.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - run: cargo test --locked
      - uses: actions/setup-python@v6
        if: runner.os != 'Windows'
        with:
          python-version: "3.11"
      - run: python/check
        if: runner.os != 'Windows'

  build:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          # Zig links against glibc 2.17 with no container, so the command also works on a laptop.
          - os: ubuntu-latest
            target: x86_64-unknown-linux-gnu
            args: --zig --compatibility manylinux2014
          - os: macos-latest
            target: aarch64-apple-darwin
          - os: macos-15-intel
            target: x86_64-apple-darwin
          - os: windows-latest
            target: x86_64-pc-windows-msvc
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      # A laptop may lack Visual C++'s runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: stable
          container: "off"
          target: ${{ matrix.target }}
          args: --profile dist --out target/wheels ${{ matrix.args }}
      - name: Install the wheel and draw with it
        run: |
          python -m pip install target/wheels/*.whl
          python -c "import jplot; jplot.plot(range=(-0.5, 2.5), steps=61).save('target/curve.pdf')"
      - name: Pack the binary with its licences
        env:
          BINARY: ${{ runner.os == 'Windows' && 'jplot.exe' || 'jplot' }}
        run: |
          mkdir "jplot-$TARGET"
          cp "target/$TARGET/dist/$BINARY" LICENSE-* assets/fonts/*LICENSE* "jplot-$TARGET"
          tar -czf "target/wheels/jplot-$TARGET.tar.gz" "jplot-$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: jplot-${{ matrix.target }}
          path: target/wheels/*
          if-no-files-found: error
