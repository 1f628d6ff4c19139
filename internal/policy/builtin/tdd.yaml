workflow:
  name: tdd
  description: A failing test, then the code, then a review
  phases:
    - name: setup
      agent: sm
    - name: red
      agent: tea
      instructions: Commit a test that fails because the story is not built yet.
      gate: {type: tests_fail}
    - name: green
      agent: dev
      instructions: Commit the code that makes the tests pass, and leave the failing tests as written.
      gate: {type: tests_pass}
    - name: review
      agent: reviewer
      instructions: Read the change, then approve or reject it, citing a path:line.
      gate: {type: approval}
    - name: finish
      agent: sm
  triggers:
    types: [feature, feat, enhancement]
    points: {min: 3}
    default: true
