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
    steps:
      # This checks out the merge of the pull request into its target. The first
      # parent of that commit is the target, and so lacks only this change.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          submodules: recursive

      - name: Build the base and the change alike
        run: |
          # A copy keeps the credentials that the submodules were fetched with.
          copy=$(mktemp -d) && cp -R . "$copy/base" && mv "$copy/base" base
          git -C base checkout --quiet --force 'HEAD^1'
          git -C base submodule sync --recursive
          git -C base submodule update --init --recursive
          git -C base clean -ffdxq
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
