/** Every type of artifact: what it is for, and a prompt for each required section, in file order. */
export const TYPES: Record<string, { purpose: string; sections: Record<string, string> }> = {
  rfc: {
    purpose: "Propose a change, so that others can challenge it before it is built.",
    sections: {
      summary: "Give the change and its reason in a few sentences.",
      problem: "Say what goes wrong today, and for whom.",
      proposal: "Describe the change in enough detail to disagree with.",
      tradeoffs: "Say what it costs, and which other ways you rejected.",
      rollout: "List the stages of release, and how to roll back each.",
      open_questions: "List what is undecided, and who can decide it.",
    },
  },
  adr: {
    purpose: "Record one architectural decision for whoever later wonders why.",
    sections: {
      context: "Describe the forces that made a decision necessary.",
      decision: "State what was decided, in the active voice.",
      consequences: "Say what becomes easier and what becomes harder.",
      alternatives: "Name the other options, and why each lost.",
    },
  },
  prd: {
    purpose: "Agree on what a product must do, for whom, and how success will show.",
    sections: {
      problem: "Say what users cannot do today, with evidence.",
      goals: "List the outcomes that this work must bring.",
      non_goals: "List what it leaves out on purpose.",
      users: "Describe who will use it, and in what situation.",
      requirements: "List what it must do, the most important first.",
      success_metrics: "Give each measure with its present value and its target.",
    },
  },
  requirement: {
    purpose: "Pin down one need so that it can be tested.",
    sections: {
      statement: "Say in one sentence what must hold.",
      rationale: "Say who needs it, and what happens without it.",
      acceptance_criteria: "List the checks that show it is met.",
    },
  },
  spec: {
    purpose: "Describe a design exactly enough to build and test it.",
    sections: {
      context: "Say what exists now, and what this must fit into.",
      design: "Describe the parts, and how data moves between them.",
      interfaces: "Give each call, format and error that others will rely on.",
      edge_cases: "Say what happens with empty, huge, concurrent and wrong input.",
      test_plan: "Say which test will prove each promise.",
    },
  },
  research_note: {
    purpose: "Keep the answer to a question together with its evidence.",
    sections: {
      question: "State what you set out to learn.",
      sources: "List what you read or ran.",
      findings: "Report what you saw, apart from what you infer.",
      implications: "Say what should be done because of it.",
    },
  },
  risk: {
    purpose: "Track something that may go wrong, and who guards against it.",
    sections: {
      description: "Say what may happen, and what would set it off.",
      impact: "Say what would be lost, and by whom.",
      likelihood: "Estimate the chance, and give the grounds.",
      mitigation: "Say what lowers the chance or the harm.",
      owner: "Name who watches it.",
    },
  },
  assumption: {
    purpose: "Expose a belief that the work rests on, so that it gets checked.",
    sections: {
      statement: "State what is taken to be true.",
      evidence: "Give the evidence for and against it.",
      validation_plan: "Say how and when it will be confirmed or dropped.",
    },
  },
  constraint: {
    purpose: "Record a limit that every solution has to respect.",
    sections: {
      statement: "State the limit, with its numbers.",
      source: "Say who or what imposes it.",
      impact: "Say which options it rules out.",
    },
  },
  test_strategy: {
    purpose: "Decide where confidence in a system will come from.",
    sections: {
      scope: "Say what is tested and what is not.",
      test_levels: "Say what each kind of test is there to catch.",
      fixtures: "List the data, servers and environments that the tests need.",
      risks: "Say which faults could still get through.",
    },
  },
  implementation_plan: {
    purpose: "Break a change into steps that can each be checked.",
    sections: {
      objective: "Describe the state in which the work is done.",
      steps: "List the changes in order, each small enough to review.",
      verification: "Give the commands that show it works.",
      rollback: "Say how to undo it.",
    },
  },
  runbook: {
    purpose: "Let someone who is new to an operation carry it out safely.",
    sections: {
      scope: "Say when to use this, and when not to.",
      prerequisites: "List the access and tools to have at hand.",
      procedure: "Number the steps, each with its command and expected result.",
      verification: "Say how to tell that it worked.",
      escalation: "Say when to stop, and whom to call.",
    },
  },
  charter: {
    purpose: "Give a project or team its reason and its bounds.",
    sections: {
      mission: "Say why it exists.",
      scope: "Say what it owns, and what it leaves to others.",
      stakeholders: "Name who decides, who works on it and who is affected.",
      success_criteria: "Say what will be true when it has succeeded.",
    },
  },
  problem_statement: {
    purpose: "Agree on a problem before anyone picks a solution.",
    sections: {
      context: "Describe the setting in which it arises.",
      problem: "State the gap between what happens and what should.",
      impact: "Say who suffers from it, how much and how often.",
      constraints: "List what a solution may not change.",
    },
  },
  opportunity: {
    purpose: "Weigh a possible gain before committing to it.",
    sections: {
      context: "Say what has changed to make it possible.",
      opportunity: "Describe what could be done.",
      value: "Estimate the gain, and say who gets it.",
      risks: "Say what could make it not worth doing.",
    },
  },
  decision_record: {
    purpose: "Record a decision of any kind, so that it need not be made twice.",
    sections: {
      decision: "State what was decided, and by whom.",
      rationale: "Give the reasons that settled it.",
      alternatives: "Name what else was considered.",
      follow_up: "List the actions that follow, each with its owner.",
    },
  },
};

/** Every type has these too, unless it requires them. */
export const OPTIONAL_SECTIONS: Record<string, string> = {
  source_refs: "Link the files, discussions and documents that this rests on.",
  open_questions: "List what is still undecided.",
};
