name: An action that does nothing
description: Stands in for the cache, and for the steps that deploy to Pages.
inputs:
  path: { description: Ignored }
  key: { description: Ignored }
  name: { description: Ignored }
  artifact_name: { description: Ignored }
runs:
  using: composite
  steps:
    - { shell: bash, run: "true" }
