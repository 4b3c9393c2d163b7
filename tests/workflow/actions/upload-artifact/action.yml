name: upload-artifact stand-in
description: Copies a folder to $ARTIFACTS, which the test sets.
inputs:
  name: { description: The artifact }
  path: { description: A folder }
  overwrite: { description: Ignored }
  retention-days: { description: Ignored }
  if-no-files-found: { description: Ignored }
runs:
  using: composite
  steps:
    - shell: bash
      env: { NAME: "${{ inputs.name }}", FOLDER: "${{ inputs.path }}" }
      run: '[ ! -d "$FOLDER" ] || { mkdir -p "$ARTIFACTS/$NAME" && cp -R "$FOLDER/." "$ARTIFACTS/$NAME"; }'
