name: upload-artifact stand-in
description: >-
  Copies a file, or a folder's files, to $ARTIFACTS, which the test sets. Like the real one it drops dotfiles and run
  bits, and follows links.
inputs:
  name: { description: The artifact }
  path: { description: A file or a folder }
  overwrite: { description: Ignored }
  retention-days: { description: Ignored }
  if-no-files-found: { description: Ignored }
runs:
  using: composite
  steps:
    - shell: bash
      env: { NAME: "${{ inputs.name }}", FROM: "${{ inputs.path }}" }
      run: |
        [ -e "$FROM" ] || exit 0
        mkdir -p "$ARTIFACTS/$NAME"
        if [ -d "$FROM" ]; then cp -RL "$FROM"/* "$ARTIFACTS/$NAME"; else cp "$FROM" "$ARTIFACTS/$NAME"; fi
        find "$ARTIFACTS/$NAME" -type f -exec chmod 644 {} +
        find "$ARTIFACTS/$NAME" -type f -name '.*' -delete
