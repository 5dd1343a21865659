# Builds the download for Windows, tries it, and attaches it to the release of this version.
name: Windows download

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: python -m pip install uv
      - run: python -m windows tokivision-windows.zip
      - uses: actions/upload-artifact@v4
        with:
          name: tokivision-windows
          path: tokivision-windows.zip
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v4
        with:
          name: tokivision-windows
      - name: Attach the download
        run: |
          tag=v$(sed -n 's/^__version__ = "\(.*\)"$/\1/p' __init__.py)
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "$tag" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but the version in __init__.py asks for $tag."
            exit 1
          fi
          if tagged=$(git rev-parse --quiet --verify "$tag^{commit}") && [ "$tagged" != "$(git rev-parse HEAD)" ]; then
            echo "::error::$tag was released from another commit. Raise the version in __init__.py."
            exit 1
          fi
          if ! gh release view "$tag" >/dev/null 2>&1; then
            gh release create "$tag" --target "$(git rev-parse HEAD)" --title "tokivision ${tag#v}" \
              --notes "On Windows, download tokivision-windows.zip, unpack it, and double-click tokivision.exe. CHANGELOG.md says what to know when you upgrade."
          fi
          gh release upload "$tag" tokivision-windows.zip --clobber
