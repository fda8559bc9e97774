name: git sphinx verify
description: Require every edit of a pull request or push to be ignored, exempt or attested by a listed key.

inputs:
  base:
    description: The commit whose rules and signers apply. The default is the event's base.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  head:
    description: The commit to verify. The default is the event's head, never the merge that a pull request checks out.
    default: ${{ github.event.pull_request.head.sha || github.sha }}
  allow-skips:
    description: Set to true to let an attested skip through. The summary shows it.
    default: "false"
  summary:
    description: Set to false to leave the review out of the job's summary.
    default: "true"

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false

    - name: Build git sphinx
      shell: bash
      run: CGO_ENABLED=1 go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/git-sphinx/" ./cmd/git-sphinx

    - name: Verify
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
        ALLOW_SKIPS: ${{ inputs.allow-skips }}
        SUMMARY: ${{ inputs.summary }}
        FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository && github.event.pull_request.head.repo.clone_url || '' }}
        TRUNK: ${{ github.event.repository.default_branch }}
      run: |
        sphinx="$RUNNER_TEMP/git-sphinx/git-sphinx"
        # A push that creates a branch has no commit before it.
        if [ -z "${BASE//0/}" ]; then BASE="origin/$TRUNK"; fi
        options=(--fetch origin)
        # A fork's attestations are in the fork.
        if [ -n "$FORK" ]; then options+=(--fetch "$FORK"); fi
        if [ "$ALLOW_SKIPS" = true ]; then options+=(--allow-skips); fi

        # File names are printed, and must not act as workflow commands.
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        trap 'echo "::$resume::"' EXIT
        if [ "$SUMMARY" = true ]; then
          "$sphinx" review "${options[@]}" "$BASE..$HEAD" >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
        fi
        "$sphinx" verify "${options[@]}" "$BASE..$HEAD" 2>&1
