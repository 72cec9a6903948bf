# How the built-in planner raises the bound. docs/skills.md defines the fields.
race:
  # The odds of a second going to the bound rather than to solutions. A good incumbent helps every tree to prune.
  prior: 0.02
  factors:
    dual_focus: 50
    dual_focus and elapsed > 2.5: 12
    not dual_focus and elapsed > 5: 4
    not dual_focus and elapsed > 12: 2
    not dual_focus and elapsed > 5 and stall > 0.3: 3.5
    not dual_focus and elapsed > 30 and gap > 0.02: 0.6
    not dual_focus and elapsed > 10 and not solution: 3
    not dual_focus and gap < 0.02 and stall > 0.1: 2
    not dual_focus and gap < 0.002: 4
  lead: 16  # the weight of the arm that is heading for the best bound; the second gets its square root, and so on
  lag: 0.4  # and of an arm that will stay below the best bound so far
  patience: 0.5  # the share of the run that halves the weight of an arm that is heading nowhere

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
    when: [not dual_focus]
    reserve: 0.15
    bound_prior: 5
    factors: {not solution: 1.5, solution and elapsed < 3: 0.3, elapsed > 8: 1.6, stall > 0.4: 2, solution and elapsed > 30: 0.4, doubt: 10, conditions: 0.1}

  - <<: *tree
    name: scip-tree
    observation: SCIP's presolve, heuristics and conflict analysis differ from those of HiGHS
    action: keep a SCIP branch-and-cut tree alive and hand it every incumbent
    parameters:
      engine: {solver: scip, options: {}}
    when: []
    prior: 0.15
    reserve: 0
    bound_prior: 0.02
    bound_factors: {doubt: 500, conditions: 100}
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
    prior: 0.15
    first: 2
    reserve: 0
    bound_prior: 0
    factors: {not solution: 24, nonzeros > 100000 and elapsed > 2: 0.5, continuous_share > 0.5: 0.7, fractional_share > 0.05: 0.7, nonzeros > 2e6: 0.3, doubt: 5}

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
    prior: 0.5
    reserve: 0
    bound_prior: 0
    factors: {elapsed < 2: 0.5, continuous_share > 0.5: 0.4, fractional_share > 0.05: 0.3, nonzeros > 2e6: 0.3}

  - <<: *tree
    name: gurobi-tree
    observation: Gurobi is installed, with a licence that covers this model
    action: keep a Gurobi branch-and-cut tree alive and hand it every incumbent
    parameters:
      engine: {solver: gurobi, options: {}}
    when: [gurobi]
    prior: 4
    reserve: 0.3
    bound_prior: 16
    factors: {doubt: 10}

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

  - &bound
    <<: *tree
    name: highs-bound
    action: keep a HiGHS tree alive with its heuristics off, and hand it every incumbent
    parameters:
      engine: &highs
        solver: highs
        options:
          mip_heuristic_effort: 0.0
          mip_heuristic_run_feasibility_jump: false
          mip_heuristic_run_rins: false
          mip_heuristic_run_rens: false
          mip_heuristic_run_root_reduced_cost: false
    when: [dual_focus]
    prior: 0
    factors: {}
    reserve: 0
    bound_prior: 8
    bound_factors: {conditions: 0.1}

  - <<: *bound
    name: scip-bound
    observation: SCIP's cuts, symmetry handling and strong branching differ from those of HiGHS
    action: keep a SCIP tree alive with strong cuts, best-bound order and its heuristics off
    parameters:
      engine:
        solver: scip
        options: {heuristics: "off", separating: aggressive, nodeselection/bfs/stdpriority: 1000000}
    when: &later [integers, elapsed > 2.5]
    first: 6
    bound_prior: 0.25
    bound_factors: {nonzeros > 100000: 0.2, not dual_focus: 0.2}

  - &grid
    <<: *bound
    name: cpsat-core
    observation: many small conflicts among costly columns add up to a bound, however weak the relaxation
    action: run CP-SAT's core search below the incumbent, with continuous columns relaxed to a grid
    operator: grid_tree
    parameters:
      engine:
        solver: cpsat
        options:
          <<: &short_presolve
            max_presolve_iterations: 1
            probing_deterministic_time_limit: 0.1
            presolve_probing_deterministic_time_limit: 0.1
            symmetry_detection_deterministic_time_limit: 0.1
          optimize_with_core: true
          linearization_level: 0
      points: &points [300, 10000, 300000]
    when: [integers, solution, elapsed > 2]
    first: 2
    bound_prior: 2.5
    bound_factors: &discrete {continuous_share > 0.5: 0.05, nonzeros > 2e6: 0.3}

  - <<: *grid
    name: cpsat-lp
    observation: CP-SAT's cuts and clause learning suit rows that are mostly logical
    action: run CP-SAT with its full relaxation below the incumbent, with continuous columns relaxed to a grid
    parameters:
      engine: {solver: cpsat, options: {<<: *short_presolve, linearization_level: 2}}
      points: *points
    first: 6
    bound_prior: 0.4
    bound_factors: {<<: *discrete, not dual_focus: 0.3}

  - <<: *bound
    name: refute
    observation: a target close to the bound fixes and prunes far more than the incumbent does
    action: tighten the columns against a target by reduced costs, refute it, and raise it
    operator: refute
    parameters: {engine: *highs, first_step: 0.1, growth: 1.4}
    home: refute
    when: [integers, bound, relaxation, not conditions, elapsed > 5]
    factors: {not dual_focus and elapsed < 30: 0}
    # Its bound comes in jumps, and the race would starve it before the first.
    reserve: 0.15
    trials: null
    patience: 1000
    bound_prior: 6
    bound_factors: {}

  - &relaxed
    <<: *bound
    name: drop-rows
    observation: there are far more rows than columns, and the relaxation leaves most of them slack
    action: search without those rows, and take back the ones that a solution violates
    invariants: the other rows
    operator: relaxed_tree
    parameters: {engine: *highs, drop: slack}
    when: [integers, relaxation, rows_per_column > 5, elapsed > 5]
    first: 5
    bound_prior: 0.15
    bound_factors: {not dual_focus: 0.2}

  - <<: *relaxed
    name: relax-integrality
    observation: the integer columns that cost something may matter most
    action: search with the others continuous, and take back the ones that a solution leaves fractional
    invariants: every row
    parameters: {engine: *highs, continuous: costless}
    when: [integers, elapsed > 5]

  - &lp
    <<: *bound
    name: interior-point
    observation: on a large model, simplex may not finish the root
    action: solve the presolved relaxation by interior point
    operator: relaxation_bound
    parameters:
      lp: {method: simplex, simplex_seconds: 0.0}
      # No probing or enumeration (rules 15 and 16): they take most of the time.
      presolve: &presolve {presolve_rule_off: 98304}
    when: [propagation, nonzeros > 100000, not exact_relaxation, elapsed > 5]
    bound_prior: 0.7
    bound_factors: {}

  - <<: *lp
    name: first-order
    action: refine approximate duals of the presolved relaxation, which give a bound at any stage
    operator: first_order_bound
    parameters: {presolve: *presolve, iterations: 700, patience: 6}
    when: [first_order, nonzeros > 100000, not exact_relaxation, elapsed > 2.5]
    bound_prior: 5

  - &chore
    <<: *bound
    name: find-blocks
    observation: the model may fall into blocks once a few rows are set aside
    action: try kinds of rows, and groupings of the columns
    invariants: nothing changes
    released: nothing
    completion: none
    operator: find_blocks
    parameters: {most: 3}
    when: [integers, elapsed > 1.5]
    bound_prior: 3
    bound_factors: {}

  - &blocks
    <<: *bound
    name: blocks
    observation: a block's convex hull may be much tighter than its rows
    action: price the linking rows by column generation, add the blocks' bounds up, and then branch
    invariants: the rows of each block
    operator: decompose
    each: partition
    parameters:
      engine: *highs
      settings:
        smoothing: 0.6  # how much of the best prices so far stays in the next
        box: 0.1  # how far prices may first move, as a share of their size; it then adapts
        tolerance: 1.0e-5  # the relative gain below which the prices are final
        patience: 100  # and the rounds in a row without gain, likewise
        proving_share: 0.25  # of the time goes to proving the bound of the best prices
        quick_seconds: 0.04  # a block that the quick engine cannot finish in this time goes to HiGHS
        block_seconds: 0.5  # HiGHS's first limit for a block; it doubles whenever it is too short
        simplex_seconds: 0.8
        choice_nodes: 30  # for making a solution of the points that pricing has found
        options: {mip_detect_symmetry: false, mip_allow_restart: false, mip_heuristic_run_feasibility_jump: false, mip_find_analytic_centre: false}
    when: [branching, propagation]
    first: 12
    bound_prior: 0.5
    bound_factors: {nonzeros > 100000 and not exact_relaxation: 0.1}

  - <<: *blocks
    name: given-blocks
    observation: the user's .dec file names blocks
    each: null
    when: [given_blocks, branching, propagation]
    reserve: 0.2
    bound_prior: 5

  - &cases
    <<: *chore
    name: choose-cases
    observation: one tree keeps only one core busy
    action: find the columns whose two cases raise the relaxation most
    operator: choose_cases
    parameters: {depth: 2, candidates: 16, simplex_seconds: 0.8}
    when: [dual_focus, integers, threads > 3, threads < 16, elapsed > 5]

  - <<: *cases
    name: choose-8-cases
    parameters: {depth: 3, candidates: 24, simplex_seconds: 0.8}
    when: [integers, not primal_focus, threads > 15, threads < 64, elapsed > 5]

  - <<: *cases
    name: choose-32-cases
    parameters: {depth: 5, candidates: 32, simplex_seconds: 0.8}
    when: [integers, not primal_focus, threads > 63, elapsed > 5]

  - <<: *bound
    name: case
    observation: the worst case of an exhaustive split is a bound, and the cases can run side by side
    action: search one case
    invariants: the case's bounds on the key columns
    operator: case_tree
    each: case
    when: []
    bound_prior: 2
    bound_factors: {}
