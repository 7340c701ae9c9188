name: clgauge
description: Checks and times a pull request's OpenCL kernels against its base, and keeps one comment on it.
branding:
  icon: activity
  color: blue

inputs:
  suite:
    description: Suite files or folders, one a line. By default bench.
    default: ""
  device:
    description: An index, cpu, gpu, or part of a device's name. By default the first GPU, else the first device.
    default: ""
  base:
    description: The revision to compare with. By default the pull request's target, and for a push its parent.
    default: ""
  fail-on:
    description: What fails the job, after the comment is posted (review, slower, fault or never).
    default: slower
  args:
    description: More options for `clgauge compare`, quoted as in a shell.
    default: ""
  key:
    description: Names the comment and the artifact. By default the job, the device and the place in the matrix.
    default: ""
  comment:
    description: Whether to comment on the pull request.
    default: "true"
  token:
    description: A token that may write to pull requests. The measuring step never gets it.
    default: ${{ github.token }}

outputs:
  status:
    description: The exit status of `clgauge compare`.
    value: ${{ steps.measure.outputs.status }}
  folder:
    description: The folder with report.json, report.html, clgauge.db and plots/.
    value: ${{ steps.prepare.outputs.folder }}

runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/bot" prepare'
      env:
        INPUT_KEY: ${{ inputs.key }}
        INPUT_DEVICE: ${{ inputs.device }}
        MATRIX_INDEX: ${{ strategy.job-total > 1 && format('{0}', strategy.job-index) || '' }}

    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.prepare.outputs.build }}
        key: ${{ steps.prepare.outputs.cache-key }}

    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/bot" build'
      env:
        BUILD_DIR: ${{ steps.prepare.outputs.build }}

    # Saved now: actions/cache on its own saves nothing when the job fails, as it does on a regression.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.prepare.outputs.build }}
        key: ${{ steps.prepare.outputs.cache-key }}

    - id: measure
      if: github.event_name != 'workflow_run'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/bot" measure'
      env:
        FOLDER: ${{ steps.prepare.outputs.folder }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_DEVICE: ${{ inputs.device }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}

    - id: upload
      if: github.event_name != 'workflow_run'
      uses: actions/upload-artifact@v4
      continue-on-error: true
      with:
        name: clgauge-${{ steps.prepare.outputs.name }}
        path: ${{ steps.prepare.outputs.folder }}
        overwrite: true

    - if: github.event_name != 'workflow_run'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/bot" post'
      env:
        FOLDER: ${{ steps.prepare.outputs.folder }}
        NAME: ${{ steps.prepare.outputs.name }}
        STATUS: ${{ steps.measure.outputs.status }}
        ARTIFACT_URL: ${{ steps.upload.outputs.artifact-url }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        IS_READ_ONLY: ${{ github.event.pull_request.head.repo.full_name != github.repository || github.actor == 'dependabot[bot]' }}
        INPUT_COMMENT: ${{ inputs.comment }}
        GITHUB_TOKEN: ${{ inputs.token }}

    # Under workflow_run nothing of the pull request is checked out or run: its reports are only read.
    # From v5 on, a lone artifact would lose the folder that names it.
    - if: github.event_name == 'workflow_run'
      uses: actions/download-artifact@v4
      with:
        pattern: clgauge-*
        path: ${{ steps.prepare.outputs.folder }}
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ inputs.token }}

    - if: github.event_name == 'workflow_run'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/bot" relay'
      env:
        FOLDER: ${{ steps.prepare.outputs.folder }}
        GITHUB_TOKEN: ${{ inputs.token }}
