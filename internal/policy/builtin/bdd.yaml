workflow:
  name: bdd
  description: Agree on what the user sees, then build it test first
  phases:
    - name: setup
      agent: sm
    - name: design
      agent: ux-designer
      instructions: Describe what the user does and sees, in scenarios that a test can follow.
      gate: {type: design_review}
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
    types: [ui, ux, behavior, component, settings]
    tags: [bdd, ux-first]
    points: {min: 2}
