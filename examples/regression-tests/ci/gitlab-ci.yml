# Copy this into .gitlab-ci.yml. The image must have git, CMake, a C++ compiler,
# and PhaseTime installed under PHASETIME_PREFIX.
timing:
  image: example.com/your-image-with-phasetime
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    PHASETIME_PREFIX: /opt/phasetime
  script:
    - mkdir base
    - git archive "$CI_MERGE_REQUEST_DIFF_BASE_SHA" | tar -x -C base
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
