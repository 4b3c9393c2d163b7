name: benchmatrix
description: >-
  Installs the benchmatrix command, and sets BENCHMATRIX_TEMP to an empty folder. Given result files, it also stores
  them, judges them against history or the pull request's base, and writes the summary and the comment.

inputs:
  results:
    description: Result files or folders, one a line. Globs are expanded. Without any, the command is only installed.
    default: ""
  name:
    description: Keeps these results and their comment apart from those of other steps. The default is the job's id.
    default: ""
  row:
    description: The matrix row that they are of, as JSON. It becomes part of the name.
    default: ${{ toJSON(matrix) }}
  fail-on:
    description: The verdicts that fail the step, such as regressed,failed. The default is none.
    default: ""
  tolerance:
    description: The smallest change that matters. The default is the catalog's, else 10%.
    default: ""
  comment:
    description: When to comment on a pull request. One of always, news and never.
    default: always
  data-branch:
    description: The branch that keeps the results.
    default: benchmark-data
  token:
    description: Pushes to that branch, and comments.
    default: ${{ github.token }}
  source:
    description: >-
      A git URL, with #REVISION to pin it, or a folder. The default is $BENCHMATRIX_SOURCE. Without either, a
      benchmatrix that is on PATH is used, or else this action's own. A revision that has a release is not built.
    default: ""
  page:
    description: With true, a build has the page inside, as a release does. `benchmatrix site` needs it.
    default: "false"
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
        PAGE: ${{ inputs.page == 'true' && 'true' || '' }}
        OWN_REPOSITORY: ${{ github.action_repository }}
        OWN_REF: ${{ github.action_ref }}
      run: | # zizmor: ignore[github-env]
        fail() { echo "::error::$1" && exit 1; }
        fetch() { curl --silent --location --retry 2 --output "$2" --write-out '%{http_code}' "$1"; }

        # Takes a repository's URL and a tag. It ends the step if that has a release for this runner.
        try_release() {
          [[ -z "$SITE" && "$1" =~ ^https?:// && "$2" != HEAD ]] || return 0
          local repository="${1%/}" folder status expected actual
          local asset="${repository%.git}/releases/download/$2/benchmatrix-$2-$RUNNER_OS-$RUNNER_ARCH.tar.gz"
          folder=$(mktemp -d "$RUNNER_TEMP/benchmatrix-release-XXXXXX")

          status=$(fetch "$asset.sha256" "$folder/checksum") || true
          [ "$status" != 404 ] || return 0
          expected=$(grep -Eio '^[0-9a-f]{64}' "$folder/checksum" 2>/dev/null | tr A-F a-f) || true
          if [ -z "$expected" ]; then
            echo "::warning::No checksum of a release of benchmatrix could be read (status $status), so it is built."
            return 0
          fi

          [ "$(fetch "$asset" "$folder/archive")" = 200 ] ||
            fail "The release of benchmatrix has a checksum, but its archive can't be downloaded. Run the job again."
          actual=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$folder/archive")
          [ "${actual%% *}" = "$expected" ] ||
            fail "The release of benchmatrix doesn't match its checksum. To build it, pin the source to a commit."

          (cd "$folder" && mkdir bin && tar -xzf archive -C bin)
          echo "$folder/bin" >>"$GITHUB_PATH"
          exit 0
        }

        source="${SOURCE:-${BENCHMATRIX_SOURCE:-$USUAL_SOURCE}}"
        if [ -z "$source" ] && [ -z "$SITE" ] && command -v benchmatrix >/dev/null; then
          exit 0
        elif [ -z "$source" ] && [ -f "$GITHUB_ACTION_PATH/Cargo.toml" ]; then
          [ -z "$OWN_REPOSITORY" ] || try_release "$GITHUB_SERVER_URL/$OWN_REPOSITORY" "$OWN_REF"
          source="$GITHUB_ACTION_PATH"
        elif [ -z "$source" ]; then
          fail "Say where benchmatrix comes from: set the repository variable BENCHMATRIX_SOURCE to its git URL."
        fi

        if [ -d "$source" ]; then
          cd -- "$source"
        else
          url="${source%#*}"
          revision=HEAD
          case "$source" in *'#'*) revision="${source##*#}" ;; esac
          try_release "$url" "$revision"
          [ ! -d "$url" ] || url=$(cd -- "$url" && pwd)
          cd "$(mktemp -d "$RUNNER_TEMP/benchmatrix-source-XXXXXX")"
          git init -q
          git fetch -q --depth 1 -- "$url" "$revision" ||
            fail "The source of benchmatrix is no folder, and git can't fetch it. Check its URL and revision."
          git checkout -q FETCH_HEAD
        fi
        [ -f Cargo.toml ] || fail "The source of benchmatrix has no Cargo.toml. Name the root of its repository."

        content() {
          for path in Cargo.toml Cargo.lock Trunk.toml action.yml build.rs index.html catalogs dist scripts src starter web; do
            [ ! -e "$path" ] || find "$path" -type f -exec cksum {} +
          done | LC_ALL=C sort
        }
        # A binary may not start on a system with older libraries than it was built with.
        system() {
          echo "${ImageOS:-} ${ImageVersion:-}"
          cat /etc/os-release || sw_vers || uname -s
          getconf GNU_LIBC_VERSION || true
        }
        key=$({ content && system 2>/dev/null; } | git -C / hash-object --stdin)
        {
          echo "folder=$PWD"
          echo "key=$key${SITE:+-site}${PAGE:+-page}"
        } >>"$GITHUB_OUTPUT"

    - name: Restore an earlier build
      if: steps.source.outputs.key != ''
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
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
        PAGE: ${{ inputs.page == 'true' && 'true' || '' }}
      run: | # zizmor: ignore[github-env]
        # A copy is built, so that the checkout gains no files and lends it no Cargo workspace.
        in_copy() (
          cd "$(mktemp -d "$RUNNER_TEMP/benchmatrix-build-XXXXXX")"
          (cd "$FOLDER" && tar -cf - --exclude ./.git --exclude ./target --exclude ./node_modules .) | tar -xf -
          PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
          if ! command -v cargo >/dev/null; then
            echo "::error::Building benchmatrix needs cargo. Install Rust on this runner, or in an earlier step."
            exit 1
          fi
          "$@"
        )
        build_command() {
          [ -z "$PAGE" ] || scripts/build
          cargo install --locked --force --path . --root "$BUILT"
        }
        build_page() {
          scripts/build
          rm -rf "$BUILT/partial"
          cp -R dist "$BUILT/partial"
          mv "$BUILT/partial" "$BUILT/dist"
        }

        if [ ! -x "$BUILT/bin/benchmatrix" ]; then in_copy build_command; fi
        echo "$BUILT/bin" >>"$GITHUB_PATH"

        if [ -n "$SITE" ]; then
          if [ ! -d "$BUILT/dist" ]; then in_copy build_page; fi
          mkdir -p "$SITE"
          cp -R "$BUILT/dist/." "$SITE"
        fi

    # A self-hosted runner may keep files from earlier jobs, and one in the checkout would count as a change to it.
    - name: Make an empty folder for this job
      shell: bash
      run: | # zizmor: ignore[github-env]
        echo "BENCHMATRIX_TEMP=$(mktemp -d "$RUNNER_TEMP/benchmatrix-job-XXXXXX")" >>"$GITHUB_ENV"

    - name: Store and judge the results
      if: inputs.results != ''
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        RESULTS: ${{ inputs.results }}
        NAME: ${{ inputs.name }}
        ROW: ${{ inputs.row }}
        FAIL_ON: ${{ inputs.fail-on }}
        TOLERANCE: ${{ inputs.tolerance }}
        COMMENT: ${{ inputs.comment }}
        DATA_BRANCH: ${{ inputs.data-branch }}
      run: |
        # Only line ends part the paths, so one may hold spaces.
        IFS=$'\r\n'
        # shellcheck disable=SC2086
        benchmatrix track ${NAME:+"--name=$NAME"} --row="$ROW" --comment="$COMMENT" --data-branch="$DATA_BRANCH" \
          ${FAIL_ON:+"--fail-on=${FAIL_ON// /}"} ${TOLERANCE:+"--tolerance=$TOLERANCE"} -- $RESULTS
