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
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - run: cargo test --workspace --locked
      - run: scripts/release.sh
      - run: target/release/bratec bench
      - uses: actions/upload-artifact@v4
        with:
          name: bratec-${{ matrix.os }}
          path: target/bratec-*.tar.gz

  android:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: aarch64-linux-android, linker: aarch64-linux-android24-clang }
          - { target: armv7-linux-androideabi, linker: armv7a-linux-androideabi24-clang }
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable && rustup target add ${{ matrix.target }}
      - run: |
          variable=CARGO_TARGET_$(echo "${{ matrix.target }}" | tr 'a-z-' 'A-Z_')_LINKER
          export "$variable=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/${{ matrix.linker }}"
          scripts/release.sh ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: bratec-${{ matrix.target }}
          path: target/bratec-*.tar.gz
