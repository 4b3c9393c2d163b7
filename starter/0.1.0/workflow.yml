# plan → export → benchmark → report. What runs is in benchmatrix.toml, and how in benchmarks/bench.py.
name: Benchmark
# The nonce lets whoever dispatched the run find it. There is no `concurrency`, so no run cancels another.
run-name: Benchmark ${{ inputs.models || inputs.suite || 'nightly' }} ${{ inputs.nonce }}

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      models:
        description: Models, with commas between. Without models or a suite, the nightly suite runs
        type: string
      devices:
        description: Devices. The default is the catalog's
        type: string
      configs:
        description: Only these configs
        type: string
      suite:
        description: A suite from the catalog
        type: string
      exclude:
        description: Leave out what fits these MODEL:CONFIG:DEVICE globs
        type: string
      options:
        description: Any of skip-unsupported, include-disabled and KEY=VALUE
        type: string
      against:
        description: For an A/B run, the base branch or commit
        type: string
      repeat:
        description: Runs a side in an A/B run. The default is 5
        type: string
      pr:
        description: The pull request that gets the verdict as a comment
        type: string
      nonce:
        description: Filled in by benchmatrix
        type: string

permissions: {}

# The local action is named with `./`, since actionlint and act do not know `$/`. Each job checks out first.
defaults:
  run:
    shell: bash

jobs:
  plan:
    name: plan
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      exports: ${{ steps.plan.outputs.exports }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
          fetch-depth: ${{ inputs.against && '0' || '1' }}
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
        with:
          source: ${{ vars.BENCHMATRIX_SOURCE }}
      - name: Plan
        id: plan
        env:
          MODELS: ${{ inputs.models }}
          DEVICES: ${{ inputs.devices }}
          CONFIGS: ${{ inputs.configs }}
          SUITE: ${{ inputs.suite || (!inputs.models && 'nightly') || '' }}
          EXCLUDE: ${{ inputs.exclude }}
          OPTIONS: ${{ inputs.options }}
          AGAINST: ${{ inputs.against }}
          REPEAT: ${{ inputs.repeat }}
        run: |
          commit() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }
          if [ -n "$AGAINST" ] && ! AGAINST=$(commit "origin/$AGAINST" || commit "$AGAINST"); then
            echo "::error::The base is no branch, tag or commit of this repository."
            exit 1
          fi
          benchmatrix plan --strict --save plan/plan.json --models="$MODELS" --devices="$DEVICES" \
            --configs="$CONFIGS" --suite="$SUITE" --exclude="$EXCLUDE" --options="$OPTIONS" \
            --against="$AGAINST" --repeat="$REPEAT"
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: plan
          path: plan
          overwrite: true

  export:
    name: ${{ matrix.export_id }} export ${{ matrix.side }} (${{ matrix.model }}, ${{ matrix.config }})
    needs: plan
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.exports) }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
          fetch-depth: ${{ inputs.against && '0' || '1' }}
      - name: Switch to this side's commit
        if: matrix.commit
        env:
          COMMIT: ${{ matrix.commit }}
        run: git worktree add --detach side "$COMMIT"
      - name: Export
        working-directory: ${{ matrix.commit && 'side' || '.' }}
        env:
          CELL: ${{ toJSON(matrix) }}
          EXPORT: ${{ matrix.export_id }}${{ matrix.side }}
        run: |
          python3 benchmarks/bench.py export "$GITHUB_WORKSPACE/exported"
          mkdir -p "$GITHUB_WORKSPACE/built" && echo built >"$GITHUB_WORKSPACE/built/$EXPORT"
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: model-${{ matrix.export_id }}${{ matrix.side }}
          path: exported
          overwrite: true
          retention-days: 3
          if-no-files-found: error
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: built-${{ matrix.export_id }}${{ matrix.side }}
          path: built
          overwrite: true

  # A job can't wait for one row of a matrix, so this one drops the cells whose export failed.
  ready:
    name: ready
    needs: [plan, export]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      cells: ${{ steps.ready.outputs.benchmark_configs }}
      jobs: ${{ steps.ready.outputs.jobs }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
        with:
          source: ${{ vars.BENCHMATRIX_SOURCE }}
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          name: plan
          path: plan
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          pattern: built-*
          path: built
          merge-multiple: true
      - name: Keep the cells that were exported
        id: ready
        run: benchmatrix ready --plan plan/plan.json --built built

  benchmark:
    name: >-
      ${{ matrix.cell_id }} benchmark ${{ matrix.side }} ${{ matrix.repeat }}
      (${{ matrix.model }}, ${{ matrix.config }}, ${{ matrix.device }}, ${{ matrix.variant }})
    needs: ready
    if: ${{ !cancelled() && needs.ready.outputs.jobs > 0 }}
    runs-on: ${{ matrix.runs-on }}
    permissions:
      contents: read
    strategy:
      fail-fast: false
      # In an A/B run the sides take turns, so that drift hits both alike.
      max-parallel: ${{ inputs.against && 1 || 256 }}
      matrix: ${{ fromJSON(needs.ready.outputs.cells) }}
    env:
      CELL: ${{ toJSON(matrix) }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
          fetch-depth: ${{ inputs.against && '0' || '1' }}
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
        with:
          source: ${{ vars.BENCHMATRIX_SOURCE }}
      - name: Switch to this side's commit
        if: matrix.commit
        env:
          COMMIT: ${{ matrix.commit }}
        run: git worktree add --detach side "$COMMIT"
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          name: model-${{ matrix.export_id }}${{ matrix.side }}
          path: exported
      - name: Measure
        working-directory: ${{ matrix.commit && 'side' || '.' }}
        run: python3 benchmarks/bench.py run "$GITHUB_WORKSPACE/exported" "$GITHUB_WORKSPACE/measured.json"
      - name: Collect the results, or record the failure
        if: ${{ !cancelled() }}
        run: benchmatrix collect measured.json --cell "$CELL" --store collected
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.cell_id }}${{ matrix.side }}${{ matrix.repeat }}
          path: collected
          overwrite: true

  report:
    name: report
    needs: [plan, benchmark]
    if: ${{ always() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
        with:
          source: ${{ vars.BENCHMATRIX_SOURCE }}
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          name: plan
          path: plan
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          pattern: built-*
          path: built
          merge-multiple: true
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          pattern: results-*
          path: outcome/results
          merge-multiple: true
      - name: Account for every cell
        run: |
          mkdir -p outcome/results && cp plan/plan.json outcome
          benchmatrix ready --plan plan/plan.json --built built --failures outcome/results/exports.json
          benchmatrix report --plan plan/plan.json outcome/results --format github --fail-on any
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        if: ${{ !cancelled() }}
        with:
          name: outcome
          path: outcome
          overwrite: true

  verdict:
    name: verdict
    needs: [plan, report]
    if: ${{ !cancelled() && needs.plan.result == 'success' && inputs.against != '' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # To comment.
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
        with:
          source: ${{ vars.BENCHMATRIX_SOURCE }}
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          name: outcome
          path: outcome
      - name: Compare the sides
        env:
          GITHUB_TOKEN: ${{ github.token }}
          PR: ${{ inputs.pr }}
        run: |
          benchmatrix compare --base outcome/results --head outcome/results --plan outcome/plan.json \
            --format github --fail-on regressed ${PR:+"--comment=$PR"}

  store:
    name: store
    needs: [plan, report]
    if: ${{ !cancelled() && needs.plan.result == 'success' && github.event_name == 'schedule' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write # To push to the data branch.
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
        with:
          source: ${{ vars.BENCHMATRIX_SOURCE }}
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          name: outcome
          path: outcome
      - name: Add the results to the data branch
        env:
          GITHUB_TOKEN: ${{ github.token }}
          DATA: refs/heads/benchmark-data
        run: |
          git init -q store
          git -C store remote add origin "$(git remote get-url origin)"
          cd store
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git config credential.helper "!f() { echo username=x-access-token; echo password=\$GITHUB_TOKEN; }; f"
          # A run only adds files of its own, so after a rival's push it starts again from the new tip.
          for try in 1 2 3 4 5; do
            if git ls-remote --exit-code origin "$DATA" >/dev/null; then
              git fetch -q --depth 1 origin "$DATA"
              git reset -q --hard FETCH_HEAD
            fi
            benchmatrix collect ../outcome/results --store .
            git add --all
            git diff --cached --quiet || git commit -q -m "Add the results of run $GITHUB_RUN_ID"
            git push -q origin "HEAD:$DATA" && exit 0
            sleep "$try"
          done
          echo "::error::The results could not be pushed. They are in the artifact 'outcome'."
          exit 1
      - name: Pack them for the page
        run: benchmatrix pack store --output bundle/results.json
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: bundle
          path: bundle
          overwrite: true
      - name: Compare with history
        run: |
          benchmatrix compare --head outcome/results --history store --format github --fail-on regressed,failed,missing
      - name: Show the history
        if: ${{ !cancelled() }}
        run: benchmatrix history store --format github

  # Set the repository variable BENCHMATRIX_PAGES to true, and have Pages deploy from GitHub Actions.
  pages:
    name: pages
    needs: store
    if: ${{ !cancelled() && needs.store.result != 'skipped' && vars.BENCHMATRIX_PAGES == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write # To deploy.
      id-token: write # To prove where the deployment comes from.
    environment: github-pages
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
        with:
          source: ${{ vars.BENCHMATRIX_SOURCE }}
          site: site
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          name: bundle
          path: site
      - name: Point the page at this repository
        run: |
          cp benchmatrix.toml site
          attributes="view=results src=results.json catalog=benchmatrix.toml repo='$GITHUB_REPOSITORY' api-url='$GITHUB_API_URL'"
          sed -i "s|data-benchmatrix-page\(=\"\"\)\?|data-benchmatrix-page $attributes|" site/index.html
      - uses: actions/upload-pages-artifact@56afc609e74202658d3ffba0e8f6dda462b719fa # v3.0.1
        with:
          path: site
      - uses: actions/deploy-pages@d6db90164ac5ed86f2b6aed7e0febac5b3c0c03e # v4.0.5
