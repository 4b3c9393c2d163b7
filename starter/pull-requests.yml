# The two steps of a pull request's benchmark that need write access. Both run the default branch's code, and never
# the pull request's. Add no step here that checks that out or runs it.
name: Benchmark pull requests

on: # zizmor: ignore[dangerous-triggers]
  issue_comment:
    types: [created]
  workflow_run:
    workflows: [Benchmark] # The `name` of the other workflow.
    types: [completed]

permissions: {}

env:
  BENCHMATRIX_SOURCE: ${{ vars.BENCHMATRIX_SOURCE }}

defaults:
  run:
    shell: bash

jobs:
  # `/benchmark --models NAME`, from someone with write access. The command reads the comment from the event's file.
  comment:
    name: comment
    if: ${{ github.event.issue.pull_request && startsWith(github.event.comment.body, '/benchmark') }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: write # To start the run.
      pull-requests: write # To answer.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
      - name: Start what the comment asks for
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: benchmatrix trigger

  # A fork's run may not comment, so its results are judged here. They are only read, and never stored.
  verdict:
    name: verdict
    if: >-
      github.event.workflow_run.event == 'pull_request'
      && github.event.workflow_run.head_repository.full_name != github.repository
      && (github.event.workflow_run.conclusion == 'success' || github.event.workflow_run.conclusion == 'failure')
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # To download the results.
      pull-requests: write # To comment.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/benchmatrix # zizmor: ignore[self-repository]
      - name: Find the pull request
        id: pull
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: benchmatrix trigger
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        if: ${{ steps.pull.outputs.pr }}
        with:
          name: outcome
          path: ${{ env.BENCHMATRIX_TEMP }}/outcome
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - name: Compare the sides
        if: ${{ steps.pull.outputs.pr }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
          PR: ${{ steps.pull.outputs.pr }}
          KEY: ${{ github.event.workflow.name }}
          RESULTS: ${{ env.BENCHMATRIX_TEMP }}/outcome/results
        run: benchmatrix compare --base "$RESULTS" --head "$RESULTS" --comment="$PR" --comment-key="$KEY"
