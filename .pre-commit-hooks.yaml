- id: truegreen
  name: truegreen scan
  description: Reads the staged change for signs that its tests or checks were weakened. Runs none of its code.
  entry: truegreen scan --staged
  language: python
  pass_filenames: false
  always_run: true # a commit that only deletes tests has no files to match
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
