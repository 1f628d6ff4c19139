workflow:
  name: agent-docs
  description: Change the prompts and process files that agents follow
  phases:
    - name: setup
      agent: sm
    - name: analyze
      agent: orchestrator
      instructions: Say which files must change, and why.
      gate: {type: manual}
    - name: implement
      agent: orchestrator
      instructions: Commit the edits, and check that the files still load and agree with each other.
      gate: {type: validation}
    - name: review
      agent: tech-writer
      instructions: Read the change, then approve or reject it, citing a path:line.
      gate: {type: approval}
    - name: finish
      agent: sm
  triggers:
    types: [agent-docs]
    tags: [agent-docs, agent-file]
