version: "2"

run:
  timeout: 20m

linters:
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocognit
    - nolintlint
    - revive
    - unconvert
  settings:
    gocognit:
      min-complexity: 30
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    depguard:
      rules:
        gate:
          files: ["**/gate/*.go", "**/receipts/*.go", "!$test"]
          deny:
            - pkg: github.com/git-sphinx/git-sphinx/quiz
              desc: the gate knows no quiz
            - pkg: github.com/git-sphinx/git-sphinx/internal/code
              desc: the gate knows no grammar
            - pkg: os/exec
              desc: only gitx runs git
        code:
          files: ["**/internal/code/*.go", "!$test"]
          deny:
            - pkg: github.com/git-sphinx/git-sphinx
              desc: code imports nothing of this module
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofumpt
