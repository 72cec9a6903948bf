# Searches of the whole model: the source of bounds and proofs. docs/skills.md defines the fields.
rules:
  - &tree
    name: highs-tree
    observation: only a search of the whole model gives a bound or a proof
    action: keep a HiGHS branch-and-cut tree alive and hand it every incumbent
    invariants: the whole model
    released: every column
    completion: by the solver
    operator: tree
    parameters:
      engine: {solver: highs, options: {}}
    trials: 1
    prior: 1.5
    reserve: 0.15
    factors: {not solution: 1.5, stall > 0.4: 2, doubt: 10, conditions: 0.1}

  - <<: *tree
    name: scip-tree
    observation: SCIP's presolve, heuristics and conflict analysis differ from those of HiGHS
    action: keep a SCIP branch-and-cut tree alive and hand it every incumbent
    parameters:
      engine: {solver: scip, options: {}}
    prior: 0.15
    reserve: 0
    factors: {not solution and elapsed > 1.5: 6, doubt: 100, conditions: 40, nonzeros > 2e6: 0.2, nonzeros < 5000 and stall > 0.4: 5}

  - <<: *tree
    name: cpsat-tree
    observation: clause learning does well where the rows are logical and the relaxation is weak
    action: keep a CP-SAT search alive, restarting it from the incumbent when it falls behind
    completion: continuous columns lie on a grid, and are then solved by LP
    parameters:
      engine:
        solver: cpsat
        options: &cpsat {cp_model_probing_level: 0, max_presolve_iterations: 1, symmetry_level: 0, linearization_level: 0}
    when: [integers]
    prior: 0.3
    reserve: 0
    factors: {not solution: 16, not solution and elapsed > 6: 0.6, continuous_share > 0.5: 0.4, fractional_share > 0.05: 0.3, nonzeros > 2e6: 0.3, doubt: 5}

  - <<: *tree
    name: cpsat-portfolio
    observation: CP-SAT's own neighborhoods and local search work on its presolved model
    action: keep them alive in turn on one core, restarting from the incumbent when they fall behind
    completion: continuous columns lie on a grid, and are then solved by LP
    parameters:
      engine:
        solver: cpsat
        options: {<<: *cpsat, linearization_level: 1, interleave_search: true, interleave_batch_size: 1, subsolvers: '"quick_restart_no_lp"'}
    when: [integers]
    prior: 0.7
    reserve: 0
    factors: {continuous_share > 0.5: 0.4, fractional_share > 0.05: 0.3, nonzeros > 2e6: 0.3}

  - <<: *tree
    name: second-opinion
    observation: one search has ended with a verdict that is not yet confirmed
    action: search again with SCIP, without presolve and with tight tolerances
    parameters:
      engine: {solver: scip, options: {presolving: "off", numerics/feastol: 1.0e-8}}
    when: [doubt]
    prior: 3
    reserve: 0
    factors: {}
