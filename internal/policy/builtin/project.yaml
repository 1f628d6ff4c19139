workflow:
  name: project
  description: From an idea to a brief, research and a roadmap, which then enters the backlog
  phases:
    - name: setup
      agent: sm
    - name: discuss
      agent: pm
      interactive: true
      instructions: |
        With a person: Talk the idea through, until you can both say what is to be built, for whom, why, and what is left out.
        Alone: Take the idea as written. Where it is silent, choose the smallest reading, and list it under Assumptions.
        Fill in the form {folder}/brief.md, and commit it. Write no code, and add nothing to the backlog.
        If nothing needs looking up, leave with git pf next --on skip-research.
      gate: {type: brief_written}
      next: research
      next_on: {skip-research: roadmap}
    - name: research
      agent: researcher
      instructions: >-
        Find out what exists already, what to build the brief's requirements on, and what could sink them.
        Fill in the form {folder}/research.md, and commit it. Name only sources that you opened.
      gate: {type: research_written}
    - name: roadmap
      agent: pm
      interactive: true
      instructions: |
        Fill in the form {folder}/roadmap.md, and commit it. Give each requirement of the brief to an epic.
        The first milestone is the smallest version that is of use, cut into stories with acceptance criteria.
        With a person: Agree the order and the first milestone before you commit.
        Mend the brief too, if it has turned out wrong. Add nothing to the backlog: the go-ahead does that.
      gate: {type: roadmap_written}
    - name: review
      agent: reviewer
      instructions: >-
        There is no code yet. Read the documents in {folder} against the idea: is anything lost or invented, is the first milestone
        of use by itself, and could a test show each acceptance criterion? Approve or reject, citing a path:line of them.
      gate:
        type: approval
        recovery: {verdict: {action: rework, target_phase: roadmap}}
    - name: go-ahead
      agent: pm
      instructions: A person reads the documents in {folder}, and answers the checkpoint. Change nothing meanwhile.
      gate: {type: go_ahead}
      next: finish
      next_on: {revise: roadmap}
    - name: finish
      agent: sm
