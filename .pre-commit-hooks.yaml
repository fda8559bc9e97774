# Hooks for the pre-commit framework. They run the git-sphinx on PATH.
# 'git sphinx install' is better for pushes: see docs/install.md.
- id: sphinx-pre-commit
  name: git sphinx (commit)
  description: Hold a commit until its author can explain it.
  entry: git sphinx hook pre-commit --route pre-commit
  language: system
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  require_serial: true
  minimum_pre_commit_version: "3.2.0"
- id: sphinx-pre-push
  name: git sphinx (push)
  description: Hold a push until its author can explain it. Sees the first ref only.
  entry: git sphinx hook pre-push --route pre-commit
  language: system
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  require_serial: true
  minimum_pre_commit_version: "3.2.0"
