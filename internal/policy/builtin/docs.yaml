workflow:
  name: docs
  description: Write documentation, then a review
  phases:
    - name: setup
      agent: sm
    - name: write
      agent: tech-writer
      instructions: Commit the pages.
      gate: {type: committed}
    - name: review
      agent: reviewer
      instructions: Read the change, then approve or reject it, citing a path:line.
      gate: {type: approval}
    - name: finish
      agent: sm
  triggers:
    types: [docs]
