name: Set up benchmatrix
description: Installs the benchmatrix command from its source, and caches it.

inputs:
  source:
    description: >-
      A git URL, with #REVISION to pin it, or a folder in the checkout. Without it, a benchmatrix that is on PATH
      is used, or else the one beside this action.
    default: ""
  site:
    description: Also build the page, into this folder.
    default: ""

runs:
  using: composite
  steps:
    - name: Find the source
      id: source
      shell: bash
      env:
        SOURCE: ${{ inputs.source }}
        USUAL_SOURCE: "" # set by init --source
        SITE: ${{ inputs.site }}
      run: |
        source="${SOURCE:-$USUAL_SOURCE}"
        if [ -z "$source" ] && [ -z "$SITE" ] && command -v benchmatrix >/dev/null; then
          exit 0
        elif [ -z "$source" ] && [ -f "$GITHUB_ACTION_PATH/Cargo.toml" ]; then
          source="$GITHUB_ACTION_PATH"
        elif [ -z "$source" ]; then
          echo "::error::Say where benchmatrix comes from: set the repository variable BENCHMATRIX_SOURCE to its git URL."
          exit 1
        fi
        if [ -d "$source" ]; then
          folder=$(cd "$source" && pwd)
        else
          folder=$(mktemp -d "$RUNNER_TEMP/benchmatrix-source-XXXXXX")
          revision=HEAD
          case "$source" in *'#'*) revision="${source##*#}" ;; esac
          git init -q "$folder"
          git -C "$folder" fetch -q --depth 1 -- "${source%#*}" "$revision"
          git -C "$folder" checkout -q FETCH_HEAD
        fi
        content=$(cd "$folder" && find Cargo.toml Cargo.lock action.yml src web catalogs starter -type f | sort | git hash-object --stdin-paths)
        {
          echo "folder=$folder"
          echo "key=$(git hash-object --stdin <<<"$content")${SITE:+-site}"
        } >>"$GITHUB_OUTPUT"

    - name: Restore an earlier build
      if: steps.source.outputs.key != ''
      uses: actions/cache@5a3ec84eff668545956fd18022155c47e93e2684 # v4.2.3
      with:
        path: ${{ runner.tool_cache }}/benchmatrix/${{ steps.source.outputs.key }}
        key: benchmatrix-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.key }}

    - name: Build what is missing
      if: steps.source.outputs.key != ''
      shell: bash
      env:
        FOLDER: ${{ steps.source.outputs.folder }}
        BUILT: ${{ runner.tool_cache }}/benchmatrix/${{ steps.source.outputs.key }}
        SITE: ${{ inputs.site }}
      run: |
        [ -d "$BUILT/bin" ] || cargo install --locked --path "$FOLDER" --root "$BUILT"
        # Cargo's own folder is on PATH wherever cargo is, so later steps need no change to theirs.
        cp "$BUILT"/bin/* "${CARGO_HOME:-$HOME/.cargo}/bin/"
        if [ -n "$SITE" ]; then
          [ -d "$BUILT/dist" ] || { "$FOLDER/scripts/build" && cp -R "$FOLDER/dist" "$BUILT/dist"; }
          mkdir -p "$SITE"
          cp -R "$BUILT/dist/." "$SITE"
        fi
