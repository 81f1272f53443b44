name: hephgen
description: Checks a catalogue, scans the source for unknown codes, and writes what changed to the job summary.

inputs:
  directory:
    description: The folder that holds spec/.
    default: .
  against:
    description: The git revision to compare with. Without one, it is the last release.
    default: ${{ github.event.pull_request.base.sha }}
  scan:
    description: The files and folders to scan, one on each line, from the directory. Empty turns the scan off.
    default: .
  strict:
    description: With `true`, a retired code in use or an unused code fails the scan.
    default: "false"
  wheel:
    description: The path or URL of a hephgen wheel. Without one, hephgen is built from this action's own source.
    default: ""

runs:
  using: composite
  steps:
    - name: Install hephgen
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: |
        python3 -m venv "$RUNNER_TEMP/hephgen"
        # The folder is Scripts on Windows.
        bin=$RUNNER_TEMP/hephgen/bin
        [ -d "$bin" ] || bin=$RUNNER_TEMP/hephgen/Scripts
        "$bin/pip" install --quiet --disable-pip-version-check "${WHEEL:-$GITHUB_ACTION_PATH}"
        echo "HEPHGEN=$bin/hephgen" >> "$GITHUB_ENV"

    # Each command runs even if another fails, so that one run shows every fault.
    - name: Check, scan and compare
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        AGAINST: ${{ inputs.against }}
        SCAN: ${{ inputs.scan }}
        STRICT: ${{ inputs.strict }}
      run: |
        status=0
        hephgen() { "$HEPHGEN" -C "$DIRECTORY" "$@" || status=$?; }

        hephgen check --format github ${AGAINST:+"--against=$AGAINST"}

        paths=()
        while IFS= read -r path; do
          [ -z "$path" ] || paths+=("$DIRECTORY/$path")
        done <<< "$SCAN"
        [ "$STRICT" = true ] && strict=--strict || strict=
        [ "${#paths[@]}" = 0 ] || hephgen scan --format github ${strict:+"$strict"} -- "${paths[@]}"

        hephgen diff ${AGAINST:+"--against=$AGAINST"} >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
