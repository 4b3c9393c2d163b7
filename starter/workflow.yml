# plan → export → benchmark → report, and at night → store → investigate → alerts.
# What runs, and how, is in benchmatrix.toml.
name: Benchmark
# The nonce lets whoever dispatched the run find it. There is no `concurrency`, so no run cancels another.
run-name: Benchmark ${{ inputs.models || inputs.suite || github.head_ref || 'nightly' }} ${{ inputs.nonce }}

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
        description: Any of skip-unsupported, include-disabled, over-budget, bisect and KEY=VALUE
        type: string
      against:
        description: For an A/B run, the base branch or commit
        type: string
      head:
        description: The branch or commit to set against that base. The default is the branch that is run
        type: string
      repeat:
        description: Runs a side in an A/B run. The default is until sure, or 5 where each is a job
        type: string
      pr:
        description: The pull request that gets the verdict as a comment
        type: string
      nonce:
        description: Filled in by benchmatrix
        type: string
  # The label `benchmark` starts an A/B run of the commit that it was added at. A fork's run has no secrets and
  # can't write. benchmatrix-pull-requests.yml posts its verdict, and answers `/benchmark` comments.
  pull_request:
    types: [labeled]

permissions: {}

# Each job checks out, and then has the local action install benchmatrix and make the empty folder $BENCHMATRIX_TEMP.
# That action is named with `./`, since actionlint and act do not know `$/`.
env:
  BENCHMATRIX_SOURCE: ${{ vars.BENCHMATRIX_SOURCE }}

defaults:
  run:
    shell: bash

jobs:
  plan:
    if: ${{ github.event_name != 'pull_request' || github.event.label.name == 'benchmark' }}
    name: plan
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read # To read what a label is to run.
    outputs:
      # A bisection has only the second, and any other request only the first.
      exports: ${{ steps.plan.outputs.exports }}
      investigations: ${{ steps.plan.outputs.investigations }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: ${{ (inputs.against || github.event_name == 'pull_request') && '0' || '1' }}
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
      - name: Fetch earlier results, if there are any, to estimate the device time
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: benchmatrix pull "$BENCHMATRIX_TEMP/store" || mkdir -p "$BENCHMATRIX_TEMP/store"
      - name: Read the label's request
        id: label
        if: ${{ github.event_name == 'pull_request' }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: benchmatrix trigger
      - name: Plan
        id: plan
        env:
          MODELS: ${{ inputs.models || steps.label.outputs.models }}
          DEVICES: ${{ inputs.devices || steps.label.outputs.devices }}
          CONFIGS: ${{ inputs.configs || steps.label.outputs.configs }}
          SUITE: ${{ inputs.suite || steps.label.outputs.suite }}
          EXCLUDE: ${{ inputs.exclude || steps.label.outputs.exclude }}
          OPTIONS: ${{ github.event_name == 'schedule' && 'over-budget' || inputs.options || steps.label.outputs.options }}
          AGAINST: ${{ inputs.against || steps.label.outputs.against }}
          HEAD: ${{ inputs.head || steps.label.outputs.head }}
          REPEAT: ${{ inputs.repeat || steps.label.outputs.repeat }}
        run: |
          [ -n "$MODELS$SUITE" ] || SUITE=nightly
          benchmatrix plan --strict --pin --save "$BENCHMATRIX_TEMP/plan.json" --models="$MODELS" \
            --devices="$DEVICES" --configs="$CONFIGS" --suite="$SUITE" --exclude="$EXCLUDE" --options="$OPTIONS" \
            --against="$AGAINST" --head="$HEAD" --repeat="$REPEAT" --history "$BENCHMATRIX_TEMP/store"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: plan
          path: ${{ env.BENCHMATRIX_TEMP }}/plan.json
          overwrite: true

  export:
    name: ${{ matrix.export_id }} export ${{ matrix.side }} (${{ matrix.model }}, ${{ matrix.config }})
    needs: plan
    if: ${{ needs.plan.outputs.exports }}
    # At night the job `alerts` decides what is red, so that a known failure doesn't hide a new one.
    continue-on-error: ${{ github.event_name == 'schedule' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    timeout-minutes: ${{ matrix.timeout_minutes || 360 }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.exports) }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: ${{ (inputs.against || github.event_name == 'pull_request') && '0' || '1' }}
          submodules: recursive
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: plan
          path: ${{ env.BENCHMATRIX_TEMP }}
      # An artifact loses run bits, dotfiles and links, so the export travels as tar. A mark joins the plan.
      - name: Export
        env:
          CELL: ${{ toJSON(matrix) }}
          EXPORT: ${{ matrix.export_id }}${{ matrix.side }}
        run: |
          benchmatrix export --plan "$BENCHMATRIX_TEMP/plan.json" --cell "$CELL" --output "$BENCHMATRIX_TEMP/$EXPORT"
          cd "$BENCHMATRIX_TEMP"
          mkdir -p model mark/built "./$EXPORT"
          tar -cf "model/$EXPORT.tar" "./$EXPORT"
          echo built >"mark/built/$EXPORT"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: model-${{ matrix.export_id }}${{ matrix.side }}
          path: ${{ env.BENCHMATRIX_TEMP }}/model
          overwrite: true
          retention-days: 3
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: plan-built-${{ matrix.export_id }}${{ matrix.side }}
          path: ${{ env.BENCHMATRIX_TEMP }}/mark
          overwrite: true

  # A job can't wait for one row of a matrix, so this one drops the cells whose export failed.
  ready:
    name: ready
    needs: [plan, export]
    if: ${{ !cancelled() && needs.plan.result == 'success' && needs.plan.outputs.exports }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      cells: ${{ steps.ready.outputs.benchmark_configs }}
      jobs: ${{ steps.ready.outputs.jobs }}
      parallel: ${{ steps.ready.outputs.parallel }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: plan*
          path: ${{ env.BENCHMATRIX_TEMP }}
          merge-multiple: true
      - name: Keep the cells that were exported
        id: ready
        run: benchmatrix ready --plan "$BENCHMATRIX_TEMP/plan.json" --built "$BENCHMATRIX_TEMP/built"

  # In an A/B run this job measures both sides, until sure. Without `paired` in the catalog it makes one run of one.
  benchmark:
    name: >-
      ${{ matrix.cell_id }} benchmark ${{ matrix.side }} ${{ matrix.repeat }}
      (${{ matrix.model }}, ${{ matrix.config }}, ${{ matrix.device }}, ${{ matrix.variant }})
    needs: ready
    if: ${{ !cancelled() && needs.ready.outputs.jobs > 0 }}
    continue-on-error: ${{ github.event_name == 'schedule' }}
    runs-on: ${{ matrix.runs-on }}
    permissions:
      contents: read
    timeout-minutes: ${{ matrix.timeout_minutes || 360 }}
    strategy:
      fail-fast: false
      # Sides that have jobs of their own take turns, so that drift hits both alike.
      max-parallel: ${{ fromJSON(needs.ready.outputs.parallel) }}
      matrix: ${{ fromJSON(needs.ready.outputs.cells) }}
    env:
      CELL: ${{ toJSON(matrix) }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: ${{ (inputs.against || github.event_name == 'pull_request') && '0' || '1' }}
          submodules: recursive
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: plan
          path: ${{ env.BENCHMATRIX_TEMP }}
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: model-${{ matrix.export_id }}${{ matrix.side || '*' }}
          path: ${{ env.BENCHMATRIX_TEMP }}/exports
          merge-multiple: true
      # The budget ends the rounds before the job's time is up, which would lose them.
      - name: Measure
        env:
          BUDGET: ${{ matrix.budget_minutes }}
        run: |
          (cd "$BENCHMATRIX_TEMP/exports" && for model in *.tar; do tar -xpf "$model" && rm "$model" || exit; done)
          exec benchmatrix run --plan "$BENCHMATRIX_TEMP/plan.json" --cell "$CELL" ${BUDGET:+"--budget=${BUDGET}m"} \
            --exports "$BENCHMATRIX_TEMP/exports" --store "$BENCHMATRIX_TEMP/results" --fail-on failed
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ always() }} # What was measured before a timeout still counts.
        with:
          name: results-${{ matrix.cell_id }}${{ matrix.side }}${{ matrix.repeat }}
          path: ${{ env.BENCHMATRIX_TEMP }}/results
          overwrite: true

  report:
    name: report
    needs: [plan, benchmark]
    if: ${{ always() && needs.plan.result == 'success' && needs.plan.outputs.exports }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # To comment.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: plan*
          path: ${{ env.BENCHMATRIX_TEMP }}/outcome
          merge-multiple: true
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: results-*
          path: ${{ env.BENCHMATRIX_TEMP }}/outcome/results
          merge-multiple: true
      - name: Account for every cell
        env:
          FAIL_ON: ${{ github.event_name == 'schedule' && 'unplaced' || 'any' }}
        run: |
          cd "$BENCHMATRIX_TEMP/outcome"
          mkdir -p results
          benchmatrix ready --plan plan.json --built built --failures results/exports.json
          benchmatrix report --plan plan.json results --failures results/missing.json --format github --fail-on "$FAIL_ON"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: outcome
          path: ${{ env.BENCHMATRIX_TEMP }}/outcome
          overwrite: true
      - name: Compare the sides
        if: ${{ !cancelled() && (inputs.against || github.event_name == 'pull_request') }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
          PR: ${{ inputs.pr || (github.event.pull_request.head.repo.full_name == github.repository && github.event.number) || '' }}
          OUTCOME: ${{ env.BENCHMATRIX_TEMP }}/outcome
        run: |
          benchmatrix compare --base "$OUTCOME/results" --head "$OUTCOME/results" --plan "$OUTCOME/plan.json" \
            --format github --fail-on regressed ${PR:+"--comment=$PR"}

  # An A/B run of two named commits is stored too, since it may confirm or dismiss an alert.
  store:
    name: store
    needs: [plan, report]
    if: ${{ !cancelled() && needs.plan.outputs.exports && (github.event_name == 'schedule' || inputs.head) }}
    runs-on: ubuntu-latest
    permissions:
      contents: write # To push to the data branch.
    outputs:
      investigations: ${{ steps.agenda.outputs.investigations }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: outcome
          path: ${{ env.BENCHMATRIX_TEMP }}/outcome
      - name: Add the results to the data branch
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: benchmatrix collect "$BENCHMATRIX_TEMP/outcome/results" --store "$BENCHMATRIX_TEMP/store" --push
      - name: Choose the alerts that fit tonight's budget
        id: agenda
        if: ${{ github.event_name == 'schedule' }}
        run: benchmatrix agenda "$BENCHMATRIX_TEMP/store"

  # Confirms an alert on its cell's own pool, and then bisects it. It needs the tools of both `export` and `benchmark`.
  investigate:
    name: >-
      ${{ matrix.cell_id }} investigate ${{ matrix.investigation.alert }}
      (${{ matrix.model }}, ${{ matrix.config }}, ${{ matrix.device }}, ${{ matrix.variant }})
    needs: [plan, store]
    if: >-
      !cancelled() && needs.plan.result == 'success'
      && (needs.plan.outputs.investigations || (needs.store.result == 'success' && needs.store.outputs.investigations))
    continue-on-error: ${{ github.event_name == 'schedule' }}
    runs-on: ${{ matrix.runs-on }}
    permissions:
      contents: read
    timeout-minutes: ${{ matrix.timeout_minutes }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.investigations || needs.store.outputs.investigations) }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
          submodules: recursive
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
      - name: Fetch the results so far
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: benchmatrix pull "$BENCHMATRIX_TEMP/store"
      - name: Investigate
        env:
          CELL: ${{ toJSON(matrix) }}
        run: |
          exec benchmatrix investigate --cell "$CELL" --history "$BENCHMATRIX_TEMP/store" \
            --store "$BENCHMATRIX_TEMP/found" --format github
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ always() }} # What was measured before a timeout still counts.
        with:
          name: found-${{ matrix.cell_id }}${{ matrix.investigation.alert }}
          path: ${{ env.BENCHMATRIX_TEMP }}/found
          overwrite: true

  alerts:
    name: alerts
    needs: [store, investigate]
    if: ${{ !cancelled() && (needs.store.result == 'success' || needs.investigate.result != 'skipped') }}
    runs-on: ubuntu-latest
    permissions:
      contents: write # To push to the data branch.
      issues: write # To keep an issue for each confirmed alert.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: found-*
          path: ${{ env.BENCHMATRIX_TEMP }}/found
          merge-multiple: true
      - name: Add what was found to the data branch
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          if compgen -G "$BENCHMATRIX_TEMP/found/*" >/dev/null; then
            benchmatrix collect "$BENCHMATRIX_TEMP/found" --store "$BENCHMATRIX_TEMP/store" --push
          else
            benchmatrix pull "$BENCHMATRIX_TEMP/store"
          fi
      - name: Show the history, and pack it for the page
        if: ${{ github.event_name == 'schedule' }}
        run: |
          benchmatrix history "$BENCHMATRIX_TEMP/store" --format github
          benchmatrix pack "$BENCHMATRIX_TEMP/store" --output "$BENCHMATRIX_TEMP/bundle/results.json"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ github.event_name == 'schedule' }}
        with:
          name: bundle
          path: ${{ env.BENCHMATRIX_TEMP }}/bundle
          overwrite: true
      # Another branch's catalog may accept an alert, and must not close its issue.
      - name: Keep the alerts' issues
        if: ${{ github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
          FAIL_ON: ${{ github.event_name == 'schedule' && 'confirmed,failed,silent' || '' }}
        # The rerun of an old night has that night's catalog, which lacks what has been accepted since.
        run: |
          if [ "$GITHUB_RUN_ATTEMPT" -gt 1 ]; then
            benchmatrix pull "$BENCHMATRIX_TEMP/tip" --data-branch "$GITHUB_REF_NAME"
            cd "$BENCHMATRIX_TEMP/tip"
          fi
          benchmatrix alerts "$BENCHMATRIX_TEMP/store" --issue --format github ${FAIL_ON:+"--fail-on=$FAIL_ON"}

  # Set the repository variable BENCHMATRIX_PAGES to true, and have Pages deploy from GitHub Actions.
  pages:
    name: pages
    needs: alerts
    if: >-
      !cancelled() && github.event_name == 'schedule' && needs.alerts.result != 'skipped'
      && vars.BENCHMATRIX_PAGES == 'true'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write # To deploy.
      id-token: write # To prove where the deployment comes from.
    environment: github-pages
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
        with:
          page: true
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: bundle
          path: ${{ env.BENCHMATRIX_TEMP }}
      - name: Write the site
        run: benchmatrix site "$BENCHMATRIX_TEMP/results.json" --output "$BENCHMATRIX_TEMP/site"
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          name: github-pages-${{ github.run_attempt }} # A rerun fails if two have one name.
          path: ${{ env.BENCHMATRIX_TEMP }}/site
      - uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
        with:
          artifact_name: github-pages-${{ github.run_attempt }}
