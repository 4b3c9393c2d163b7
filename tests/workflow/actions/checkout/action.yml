name: checkout stand-in
description: >-
  act gives each job new folders. This puts those under $KEPT in their place, as on a self-hosted runner, and checks
  the commit out from $CHECKOUT. It cleans nothing.
inputs:
  persist-credentials: { description: Ignored }
  fetch-depth: { description: Ignored }
  submodules: { description: Ignored }
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        [ -d "$KEPT" ] || { git clone -q "$CHECKOUT" "$KEPT/workspace" && mkdir "$KEPT/temp"; }
        cd "$KEPT/workspace"
        git fetch -q
        git checkout -q --force --detach "$GITHUB_SHA"
        rm -r "$GITHUB_WORKSPACE" "$RUNNER_TEMP"
        ln -s "$KEPT/workspace" "$GITHUB_WORKSPACE"
        ln -s "$KEPT/temp" "$RUNNER_TEMP"
