# Copy to .github/workflows/sphinx.yml. Point the last step at your copy of git
# sphinx, by a commit id.
name: sphinx

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: OWNER/git-sphinx@COMMIT
        with:
          allow-skips: false
