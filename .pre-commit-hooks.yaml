- id: gmproofs
  name: gmproofs
  description: Check that every claim in the changed theorem files comes out as stated.
  entry: gmproofs check
  language: python
  files: '(?i)\.gm$'
