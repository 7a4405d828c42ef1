# Copy this into .gitlab-ci.yml. The image must have git, CMake, a C++ compiler,
# and PhaseTime installed under PHASETIME_PREFIX.
timing:
  image: example.com/your-image-with-phasetime
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
    PHASETIME_PREFIX: /opt/phasetime
  script:
    # Only a pipeline that builds the merged result has the first variable. Any
    # other builds the branch itself, whose base is where it left its target.
    - base_sha=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - copy=$(mktemp -d) && cp -R . "$copy/base" && mv "$copy/base" base
    - git -C base checkout --quiet --force "$base_sha"
    - git -C base submodule sync --recursive
    - git -C base submodule update --init --recursive
    - git -C base clean -ffdxq
    - |
      for source in base .; do
        cmake -S "$source" -B "$source/build" -DCMAKE_BUILD_TYPE=Release \
          -DCMAKE_PREFIX_PATH="$PHASETIME_PREFIX"
        cmake --build "$source/build"
      done
    - |
      "$PHASETIME_PREFIX/bin/phasetime" gate --suite=workloads.txt \
        --base base/build/interner --new build/interner \
        --threshold=5% --memory-threshold=10% --max-time=5m \
        --format=junit -o gate.xml \
        --format=markdown -o gate.md \
        --format=table
  artifacts:
    when: always
    paths:
      - gate.md
    reports:
      junit: gate.xml
