name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  build:
    name: build (${{ matrix.os }})
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
    strategy:
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - name: Build, try and pack the command
        run: |
          cargo install --locked --path . --root built
          built/bin/benchmatrix plan --suite nightly --format table
          mkdir assets
          tar -czf "assets/benchmatrix-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH.tar.gz" LICENSE -C built/bin .
      - name: Pack the widget
        if: runner.os == 'Linux'
        run: PATH="$PATH:$CONDA/bin" npm pack --pack-destination assets
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: ${{ matrix.os }}
          path: assets

  release:
    name: release
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write # To make the release.
    steps:
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          path: assets
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" assets/* --repo "$GITHUB_REPOSITORY" --generate-notes
