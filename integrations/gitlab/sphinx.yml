# Copy into .gitlab-ci.yml, or include it. Set the CI/CD variables SPHINX_SOURCE
# and SPHINX_COMMIT to the URL of your copy of git sphinx and a commit id in it.
sphinx:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - |
      build=$(mktemp -d)
      git clone -q --no-checkout "${SPHINX_SOURCE:?}" "$build"
      git -C "$build" checkout -q "${SPHINX_COMMIT:?}"
      CGO_ENABLED=1 go build -C "$build" -buildvcs=false -o bin/ ./cmd/git-sphinx
      export PATH="$build/bin:$PATH"
  script:
    - |
      # The pipeline of a fork's merge request may run in either project.
      source=origin target=origin
      [ "$CI_MERGE_REQUEST_SOURCE_PROJECT_ID" = "$CI_PROJECT_ID" ] || source=$CI_MERGE_REQUEST_SOURCE_PROJECT_URL
      [ "$CI_MERGE_REQUEST_PROJECT_ID" = "$CI_PROJECT_ID" ] || target=$CI_MERGE_REQUEST_PROJECT_URL
      # The rules come from the target's tip: an old base may list a withdrawn key.
      branch=$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
      git fetch -q "$target" "+refs/heads/$branch:refs/remotes/origin/$branch"
      range="origin/$branch..${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
      rm -f sphinx-review.md
      git sphinx review --fetch "$target" --fetch "$source" "$range" >sphinx-review.md || true
      git sphinx verify --fetch "$target" --fetch "$source" "$range"
  artifacts:
    when: always
    expose_as: sphinx review
    paths:
      - sphinx-review.md
