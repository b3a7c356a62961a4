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
          variable=CARGO_TARGET_$(echo "${{ matrix.target }}" | tr 'a-z-' 'A-Z_')_LINKER
          export "$variable=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/${{ matrix.linker }}"
          scripts/release.sh ${{ matrix.target }}
      - uses: actions/upload-artifact@v7
        with:
          name: bratec-${{ matrix.target }}
          path: target/bratec-*.tar.gz
