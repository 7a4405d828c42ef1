# Copy this to .github/workflows/timing.yml. The image must have git, CMake, a
# C++ compiler, and PhaseTime installed under PHASETIME_PREFIX.
name: Timing
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    container: example.com/your-image-with-phasetime
    env:
      PHASETIME_PREFIX: /opt/phasetime
      BASE_SHA: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0

      - name: Build the base and the change alike
        run: |
          mkdir base
          git -c safe.directory="$PWD" archive "$BASE_SHA" | tar -x -C base
          for source in base .; do
            cmake -S "$source" -B "$source/build" -DCMAKE_BUILD_TYPE=Release \
              -DCMAKE_PREFIX_PATH="$PHASETIME_PREFIX"
            cmake --build "$source/build"
          done

      - name: Compare them
        run: |
          "$PHASETIME_PREFIX/bin/phasetime" gate --suite=workloads.txt \
            --base base/build/interner --new build/interner \
            --threshold=5% --memory-threshold=10% --max-time=5m \
            --format=markdown -o gate.md \
            --format=github-benchmark -o history.json \
            --format=table

      - name: Show the verdict on the run's page
        if: ${{ !cancelled() && hashFiles('gate.md') != '' }}
        run: cat gate.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: timing
          path: |
            gate.md
            history.json
