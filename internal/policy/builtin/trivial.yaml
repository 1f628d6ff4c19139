workflow:
  name: trivial
  description: A small change with passing tests, then a review
  phases:
    - name: setup
      agent: sm
    - name: implement
      agent: dev
      instructions: Commit the change, with the tests passing.
      gate: {type: tests_pass}
    - name: review
      agent: reviewer
      instructions: Read the change, then approve or reject it, citing a path:line.
      gate: {type: approval}
    - name: finish
      agent: sm
  triggers:
    types: [chore, fix]
    points: {max: 2}
