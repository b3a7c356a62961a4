name: Test and build

on:
  push:
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Debian's older C library lets the Linux binaries run on older systems too.
          - { os: ubuntu-24.04, container: "rust:bookworm" }
          - { os: ubuntu-24.04-arm, container: "rust:bookworm" }
          - { os: windows-latest }
          - { os: macos-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable && rustup default stable && rustup component add llvm-tools
      - run: cargo test --workspace --locked
      - run: scripts/release.sh
      - name: Run the engine from the archive
        run: |
          if [ "$RUNNER_OS" = Windows ]; then 7z x target/bratec-*.zip; else tar -xzf target/bratec-*.tar.gz; fi
          cd bratec-*/ && ./bratec bench
      - name: Check that it needs no C runtime
        if: runner.os == 'Windows'
        run: if grep -il vcruntime140 bratec-*/*.exe; then exit 1; fi
      - uses: actions/upload-artifact@v7
        with:
          name: bratec-${{ matrix.os }}
          path: |
            target/bratec-*.tar.gz
            target/bratec-*.zip

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - run: rustup update stable && rustup default stable
      - run: python scripts/licences.py "$(rustc --print host-tuple)" bratec >LICENSE-THIRD-PARTY
      # On Linux it builds in a manylinux container, so that the wheel suits older systems.
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out target/wheels
          manylinux: 2_28
          rust-toolchain: stable
      - name: Play a move through python-chess
        run: |
          pip install chess target/wheels/*.whl
          python - <<'END'
          import chess, chess.engine
          with chess.engine.SimpleEngine.popen_uci("bratec") as engine:
              print(engine.play(chess.Board(), chess.engine.Limit(depth=10)).move)
          END
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: target/wheels/*.whl

  android:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: aarch64-linux-android, linker: aarch64-linux-android24-clang }
          - { target: armv7-linux-androideabi, linker: armv7a-linux-androideabi24-clang }
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable && rustup default stable && rustup target add ${{ matrix.target }}
      - run: |
          tools=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin
          variable=CARGO_TARGET_$(echo "${{ matrix.target }}" | tr 'a-z-' 'A-Z_')_LINKER
          export "$variable=$tools/${{ matrix.linker }}" TARGET_CC="$tools/${{ matrix.linker }}" TARGET_AR="$tools/llvm-ar"
          scripts/release.sh ${{ matrix.target }}
      - uses: actions/upload-artifact@v7
        with:
          name: bratec-${{ matrix.target }}
          path: target/bratec-*.tar.gz
