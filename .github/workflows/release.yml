# A tag such as v0.1.0 builds greenroom for each platform and makes a draft release of the archives.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - name: The tag names the version
        if: github.ref_type == 'tag'
        run: test "v$(cargo pkgid --package greenroom | sed 's/.*[@#]//')" = "$GITHUB_REF_NAME"
      - run: .ci/release

  build:
    strategy:
      matrix:
        include:
          # An old system, so that the program runs with an old C library.
          - { os: ubuntu-22.04, platform: linux-x86_64 }
          - { os: macos-latest, platform: macos-arm64 }
          - { os: windows-latest, platform: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: .ci/archive ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/archives/*.tar.gz

  draft:
    if: github.ref_type == 'tag'
    needs: [check, build]
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum ./*.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
