name: download-artifact stand-in
description: Merges artifacts from $ARTIFACTS into a folder. A name must exist; a pattern may match nothing.
inputs:
  name: { description: One artifact }
  pattern: { description: A glob }
  path: { description: A folder }
  merge-multiple: { description: Always on }
  run-id: { description: Another run }
  github-token: { description: Ignored }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        PATTERN: ${{ inputs.pattern }}
        FOLDER: ${{ inputs.path }}
        RUN: ${{ inputs.run-id }}
      run: |
        [ -z "$RUN" ] || ARTIFACTS="${ARTIFACTS%-*}-$RUN"
        [ -z "$NAME" ] || [ -d "$ARTIFACTS/$NAME" ]
        shopt -s nullglob
        for artifact in "$ARTIFACTS"/${PATTERN:-$NAME}; do mkdir -p "$FOLDER" && cp -R "$artifact/." "$FOLDER"; done
