workflow:
  name: refactor
  description: Reshape code under passing tests, then a review
  phases:
    - name: setup
      agent: sm
    - name: refactor
      agent: dev
      instructions: Commit the new structure, with behavior unchanged and the tests passing.
      gate: {type: tests_pass}
    - name: review
      agent: reviewer
      instructions: Read the change, then approve or reject it, citing a path:line.
      gate: {type: approval}
    - name: finish
      agent: sm
  triggers:
    types: [refactor]
