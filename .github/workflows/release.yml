name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  page:
    name: page
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build the page, and pack the widget and the crate
        run: |
          mkdir assets
          PATH="$PATH:$CONDA/bin" npm pack --pack-destination assets
          # Git doesn't track dist/, which the crate is to hold.
          cargo package --locked --allow-dirty
          cp target/package/*.crate assets
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: page
          path: dist
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: assets-packages
          path: assets

  build:
    name: build (${{ matrix.target }})
    needs: page
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: page
          path: dist
      - name: Install a C compiler for musl
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      - name: Build the wheel, and with it the command
        run: |
          # A static binary runs on any C library, so its wheel has the tags of both.
          tags=()
          if [ "$RUNNER_OS" = Linux ]; then tags=(--compatibility manylinux2014 musllinux_1_1); fi

          rustup target add "$TARGET"
          pipx run maturin==1.16.0 build --release --target "$TARGET" --out assets "${tags[@]}"
      - name: Try and pack the command
        run: |
          program=benchmatrix
          if [ "$RUNNER_OS" = Windows ]; then program=benchmatrix.exe; fi
          built="target/$TARGET/release"

          "$built/$program" run --against HEAD --repeat 2 -- git --version
          "$built/$program" site tests/fixtures/0.1.0/store --output target/site
          test -s target/site/benchmatrix-web_bg.wasm

          tar -czf "assets/benchmatrix-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH.tar.gz" LICENSE -C "$built" "$program"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: assets-${{ matrix.target }}
          path: assets

  release:
    name: release
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write # To make the release.
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: assets-*
          path: assets
          merge-multiple: true
      - name: Write a checksum beside each asset
        working-directory: assets
        run: for asset in *; do sha256sum "$asset" >"$asset.sha256"; done
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" assets/* --repo "$GITHUB_REPOSITORY" --generate-notes
