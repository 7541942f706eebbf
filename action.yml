name: truegreen
description: Shows whether a pull request earned its green, with annotations and a job summary.
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: "`scan` reads the change and runs none of its code. `verify` runs its tests."
    default: scan
  base:
    description: The commit to compare with. If it is empty, it is worked out from the event.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  head:
    description: The commit to judge.
    default: ${{ github.event.pull_request.head.sha || github.sha }}
  check:
    description: A shell command. By default it comes from the base's settings, or is detected.
    default: ""
  goal:
    description: For `verify`, what the change was meant to do.
    default: ""
  challenger:
    description: For `verify` with a goal, an agent's name or a shell command that tries to break the change with a test.
    default: ""
  challenger-model:
    description: The challenger's model.
    default: ""
  allow:
    description: Globs of files whose expectations may change, one on each line.
    default: ""
  known-failure:
    description: For `verify`, tests that fail on the base and are not the task, one id or glob on each line.
    default: ""
  refactor:
    description: For `verify`, `true` if the change must keep all behaviour.
    default: "false"
  fail-on:
    description: With `unearned`, a `review` does not fail the step.
    default: review
  brief:
    description: With `true`, a `review` is one short summary, with no annotation on each line.
    default: "false"
  override-token:
    description: A token that can read pull requests. With it, a maintainer's comment can override the verdict.
    default: ""
  working-directory:
    description: The project's folder.
    default: "."
  python:
    description: Python 3.11 or newer, for truegreen itself.
    default: python3

outputs:
  verdict:
    description: "`earned`, `red`, `unearned`, `review` or `error`; `skipped` for a push that adds no commit."
    value: ${{ steps.judge.outputs.verdict }}
  overridden-by:
    description: The maintainer who overrode a verdict that would have failed the step.
    value: ${{ steps.judge.outputs.overridden-by }}
  report:
    description: After `verify`, the path of the HTML report.
    value: ${{ steps.judge.outputs.report }}

# Inputs reach the scripts as variables, never as part of their text.
runs:
  using: composite
  steps:
    - name: Install truegreen
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      # Without -I, a venv.py or pip.py in the change would be run in place of the real module.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/truegreen"
        "$RUNNER_TEMP/truegreen/bin/python" -I -m pip install --quiet --disable-pip-version-check \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    # This is a step of its own, so that the token is not in the environment of the change's code.
    - name: Read the event
      id: event
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_HEAD: ${{ inputs.head }}
        INPUT_OVERRIDE_TOKEN: ${{ inputs.override-token }}
      run: |
        "$RUNNER_TEMP/truegreen/bin/python" -I -m truegreen.action
    - name: Judge the change
      id: judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        EVENT_BASE: ${{ steps.event.outputs.base }}
        EVENT_VERDICT: ${{ steps.event.outputs.verdict }}
        OVERRIDE_COMMENT: ${{ steps.event.outputs.comment }}
        OVERRIDDEN_BY: ${{ steps.event.outputs.overridden-by }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_HEAD: ${{ inputs.head }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_GOAL: ${{ inputs.goal }}
        INPUT_CHALLENGER: ${{ inputs.challenger }}
        INPUT_CHALLENGER_MODEL: ${{ inputs.challenger-model }}
        INPUT_ALLOW: ${{ inputs.allow }}
        INPUT_KNOWN_FAILURE: ${{ inputs.known-failure }}
        INPUT_REFACTOR: ${{ inputs.refactor }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BRIEF: ${{ inputs.brief }}
      run: |
        case "$INPUT_COMMAND/$INPUT_FAIL_ON" in
          scan/review | scan/unearned | verify/review | verify/unearned) ;;
          *)
            echo "::error title=truegreen::command must be scan or verify, and fail-on review or unearned"
            echo "verdict=error" >>"$GITHUB_OUTPUT"
            exit 2
            ;;
        esac
        if [[ -n $INPUT_CHALLENGER && ($INPUT_COMMAND == scan || -z $INPUT_GOAL) ]]; then
          echo "::error title=truegreen::a challenger needs the command verify, and a goal"
          echo "verdict=error" >>"$GITHUB_OUTPUT"
          exit 2
        fi
        truegreen=$RUNNER_TEMP/truegreen/bin/truegreen
        args=("$INPUT_COMMAND" --format=github "--base=$EVENT_BASE")
        [[ $INPUT_BRIEF != [Tt][Rr][Uu][Ee] ]] || args+=(--format=github-brief)
        [[ -z $INPUT_HEAD ]] || args+=("--head=$INPUT_HEAD")
        [[ -z $INPUT_CHECK ]] || args+=("--check=$INPUT_CHECK")
        [[ $INPUT_COMMAND == scan ]] || args+=("--goal=$INPUT_GOAL")
        [[ -z $INPUT_CHALLENGER ]] || args+=("--challenger=$INPUT_CHALLENGER")
        [[ -z $INPUT_CHALLENGER_MODEL || $INPUT_COMMAND == scan ]] || args+=("--challenger-model=$INPUT_CHALLENGER_MODEL")
        while read -r glob; do
          [[ -z $glob ]] || args+=("--allow=$glob")
        done <<<"$INPUT_ALLOW"
        while read -r glob; do
          [[ -z $glob || $INPUT_COMMAND == scan ]] || args+=("--known-failure=$glob")
        done <<<"$INPUT_KNOWN_FAILURE"
        [[ $INPUT_REFACTOR != [Tt][Rr][Uu][Ee] || $INPUT_COMMAND == scan ]] || args+=(--refactor)

        code=0
        case $EVENT_VERDICT in
          skipped) ;;
          error) code=2 ;;
          *)
            # Progress quotes the change, so the runner is told to take none of it for a command.
            token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
            echo "::stop-commands::$token"
            { annotations=$("$truegreen" "${args[@]}" 2>&3) || code=$?; } 3>&1
            echo "::$token::"
            printf '%s\n' "$annotations"
            ;;
        esac

        verdicts=(earned red error unearned review)
        verdict=${EVENT_VERDICT:-${verdicts[code]:-error}}
        echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
        if [[ $INPUT_COMMAND == verify && $verdict != error && $verdict != skipped ]]; then
          report=$RUNNER_TEMP/truegreen-report.html
          "$truegreen" report --output "$report" && echo "report=$report" >>"$GITHUB_OUTPUT"
        fi
        [[ $code != 0 && $verdict/$INPUT_FAIL_ON != review/unearned ]] || exit 0

        tell() {
          echo "::notice title=truegreen::$1"
          printf '\n%s\n' "$1" >>"$GITHUB_STEP_SUMMARY"
        }
        if [[ -n $OVERRIDDEN_BY ]]; then
          tell "$OVERRIDDEN_BY overrode the verdict $verdict for this commit."
          echo "overridden-by=$OVERRIDDEN_BY" >>"$GITHUB_OUTPUT"
          exit 0
        elif [[ -n $OVERRIDE_COMMENT ]]; then
          tell "To override, a maintainer other than the author comments \`$OVERRIDE_COMMENT\` and runs this job again."
        fi
        exit "$code"
