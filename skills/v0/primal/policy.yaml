# How the built-in planner looks for solutions. docs/skills.md defines the fields.
tuning:
  greed: 2.0  # time follows (gains earned / gains expected) to this power
  prior_gains: 1.0  # typical gains that every arm is credited with, and expected to earn, from the start
  largest_credit: 3.0  # no gain counts as more typical gains than this
  gain_memory: 0.8  # how long gains count, as a share of the time elapsed
  lead_memory: 0.2  # how much time of its own wears off an arm's lead, likewise
  time_memory: 0.5  # how long time spent counts against an arm, likewise
  shortest_slice: 0.1  # seconds
  longest_slice: 3.0
  nonzeros_per_doubling: 250000  # time limits grow by their own length for this many nonzeros
  continuous_per_doubling: 1500  # and their square likewise for this many continuous columns
  first_columns: 800  # no first neighborhood frees more integer columns
  grow: 0.22  # steps in a size's log-odds: for each halving of the time that a finished sub-MIP needed,
  shrink_gained: 0.2  # after one that was unfinished but improving,
  shrink: 0.6  # and unfinished in vain
  pool_size: 5

choices:
  engine:
    - {name: quick, value: &quick {solver: quick, options: {}}, effort: 0.2, prior: 4, when: [branching, not conditions], factors: {continuous > 10000: 0.3}}
    - name: highs
      factors: {solution and elapsed < 3: 0.4}
      value: &highs
        solver: highs
        options:
          mip_rel_gap: 1.0e-6
          mip_detect_symmetry: false
          mip_allow_restart: false
          mip_pscost_minreliable: 0
          mip_heuristic_run_feasibility_jump: false
          mip_find_analytic_centre: false
    - name: scip
      value: &scip
        solver: scip
        options: {presolving: fast, separating: "off", misc/usesymmetry: 0, branching/pscost/priority: 100000}
    - name: cpsat
      prior: 0.8
      factors: &discrete {continuous_share > 0.3: 0.3, fractional_share > 0.05: 0.4}
      value: &cpsat_engine
        solver: cpsat
        options: &cpsat {cp_model_probing_level: 0, max_presolve_iterations: 1, symmetry_level: 0, linearization_level: 0}
    - name: cpsat-lp
      prior: 0.6
      factors: *discrete
      value: {solver: cpsat, options: {<<: *cpsat, linearization_level: 2, cut_level: 0}}
    - {name: gurobi, value: &gurobi {solver: gurobi, options: {MIPGap: 1.0e-6}}, prior: 2, when: [gurobi]}
  # Without a solution to start from, the full solvers' own heuristics matter more than speed.
  cold_engine:
    - {name: scip, value: *scip, prior: 1.3}
    - {name: highs, value: *highs}
    - {name: cpsat, value: *cpsat_engine, factors: *discrete}
    - {name: quick, value: *quick, effort: 0.3, prior: 0.35, when: [branching, not conditions]}
    - {name: gurobi, value: *gurobi, prior: 2, when: [gurobi]}
  fixing:
    - {name: integer, value: integer}
    - {name: used, value: used, prior: 0.4}
    - {name: binary, value: binary, when: [general_share, binaries], prior: 0.8}
    - {name: all, value: all, when: [continuous_share > 0.2], prior: 0.9, factors: {continuous > 2000: 2}}
  effort:
    - {name: short, effort: 1, factors: {elapsed > 120: 0.4, elapsed > 600: 0.3}}
    - {name: medium, effort: 4, prior: 0.3, factors: {stall > 0.2: 3, elapsed < 5: 0.5}}
    - {name: long, effort: 16, prior: 0.1, when: [elapsed > 10], factors: {stall > 0.2: 4}}
    - {name: deep, effort: 64, prior: 0.1, when: [elapsed > 100], factors: {stall > 0.2: 4}}
  style:
    - name: counting
      value: &counting {rows_sampled: 6, moves_per_row: 30, tenure: 3, graded: 0, budgeted: 0}
    - name: graded
      value: &graded {rows_sampled: 2, moves_per_row: 100, tenure: 2, graded: 1, budgeted: 0}
    - name: budgeted
      value: {rows_sampled: 1, moves_per_row: 100, tenure: 2, graded: 1, budgeted: 1}
      when: [solution]
      prior: 0.8
      factors: {binary_share > 0.99: 2}
  wish:
    - {name: loosest, value: loosest, prior: 2}
    - {name: greedy, value: greedy}
    - {name: cheapest, value: cheapest}
  rounding:
    - {name: up, value: up, prior: 4}
    - {name: nearest, value: nearest, prior: 0.4}
    - {name: random, value: random}
    - {name: guided, value: guided, when: [solution]}

rules:
  - &chore
    name: compile
    observation: this installation's search kernels are not compiled yet
    action: compile them into the user's cache, once
    invariants: nothing changes
    released: nothing
    completion: none
    operator: compile_kernels
    when: [not compiled]
    trials: 1
    prior: 3
    reserve: 0.4

  - <<: *chore
    name: structure
    observation: names and the matrix may show which columns belong together
    action: classify the rows and group the columns
    operator: find_structure
    when: [integers, elapsed > 0.8]
    prior: 2
    reserve: 0

  - &construct
    name: construct
    observation: there is no solution yet, and propagation needs no LP
    action: fix the columns one by one with propagation, and mend the rest by local search
    invariants: bounds and integrality
    released: every column
    completion: continuous columns by LP
    operator: construct
    parameters: {wish: loosest, style: *counting, attempts: 2, mend_seconds: 0.03}
    when: [integers, not solution, propagation, local_search]
    trials: 1
    prior: 1.5
    first: 50

  - <<: *construct
    name: persistent-construct
    action: fix and propagate again and again, each time starting with what went wrong
    parameters: {attempts: 12, mend_seconds: 0.05}
    choices: {wish: wish, style: style}
    trials: null
    prior: 1.5
    first: 3
    factors: {elapsed > 3: 0.3}

  - <<: *construct
    name: presolved-construct
    observation: there is no solution yet, and presolve removes the equations that trap simple moves
    parameters:
      wish: loosest
      style: *counting
      attempts: 3
      mend_seconds: 0.1
      # No probing or enumeration (rules 15 and 16): they take most of the time and add little here.
      presolve: &presolve {presolve_rule_off: 98304, time_limit: 3.0}
    home: presolved
    first: 12

  - <<: *construct
    name: presolved-persistent-construct
    observation: there is no solution yet, and presolve removes the equations that trap simple moves
    action: fix and propagate again and again, each time starting with what went wrong
    parameters: {attempts: 4, mend_seconds: 0.15, presolve: *presolve}
    choices: {wish: wish, style: style}
    home: presolved
    trials: null
    prior: 5
    first: 1
    factors: {elapsed > 3: 0.5, elapsed > 6: 0.4}

  - <<: *construct
    name: presolved-cpsat
    observation: there is no solution yet, and CP-SAT is slow to take in a large model
    action: let it learn clauses on the presolved model
    invariants: the whole model
    operator: search_presolved
    parameters: {engine: *cpsat_engine, presolve: {presolve_rule_off: 98304}}
    when: [integers, not solution, not conditions, nonzeros > 100000, elapsed > 2]
    prior: 3
    first: 1
    factors: {continuous_share > 0.5: 0.3}

  - &walk
    name: local-search
    observation: single-column moves are thousands of times cheaper than a sub-MIP
    action: walk with row weights from the incumbent
    invariants: bounds and integrality
    released: every column
    completion: continuous columns by LP
    operator: local_search
    parameters: {from_near: 0}
    choices: {style: style}
    seconds: 0.08
    home: walk
    when: [integers, solution, local_search]
    prior: 0.4
    first: 8
    patience: 200
    factors: {elapsed < 5: 3, continuous_share > 0.5: 0.6, binary_share > 0.999: 1.5}

  - <<: *walk
    name: cold-local-search
    action: walk with row weights until no row is violated
    parameters: {from_near: 0.15}
    when: [integers, not solution, local_search]
    prior: 1.2
    first: 3
    factors: {continuous_share > 0.5: 0.6, binary_share > 0.999: 1.5}

  - <<: *walk
    name: core-walk
    observation: the relaxation prices most columns out, and a walk wastes its moves on those
    action: walk with row weights among the cheap columns, always below the incumbent's cost
    invariants: the dear columns on which the solution and the relaxation agree
    released: the others
    operator: core_walk
    parameters:
      style: {rows_sampled: 1, moves_per_row: 100, tenure: 2, graded: 1, budgeted: 1, headroom: 1}
      per_row: [1.5, 6]
      lease: 0.7
    choices: {}
    seconds: 0.12
    when: [integers, solution, relaxation, propagation, local_search, continuous_share < 0.05, not conditions]
    prior: 0.12
    first: 8
    patience: 10000
    factors: {equation_share < 0.01: 12, equation_share < 0.01 and stall > 0.3: 2, equation_share < 0.01 and elapsed > 30: 2}

  - name: polish
    observation: with so many continuous columns, a short trial may have no time to solve for them
    action: solve the LP over the incumbent's continuous columns, however long that takes
    invariants: the integer columns
    released: the continuous columns
    completion: by the LP
    operator: polish
    when: [integers, solution, continuous > 20000]
    prior: 1
    patience: 2
    factors: {stall < 0.05: 0.02}

  - &dive
    name: dive
    observation: good solutions often lie near the relaxation's
    action: round the surest columns, propagate and solve the LP again, until none is fractional
    invariants: every row, by LP
    released: every column
    completion: by the last LP; a dead end is mended by local search
    operator: dive
    parameters: &diving {lp: &simplex {method: simplex, simplex_seconds: 0.8}, share: 0.15, backtracks: 20, style: *counting, mend_seconds: 0.05}
    choices: {rule: rounding}
    home: simplex
    when: [integers, propagation, local_search]
    prior: 0.12
    first: 12
    factors: {not solution: 2, nonzeros > 100000: 0.6}

  - <<: *dive
    name: first-order-dive
    observation: on a large model, an approximate relaxation comes much sooner than an exact one
    parameters:
      <<: *diving
      lp: &first_order {method: first_order, root_iterations: 400, iterations: 60}
    home: first-order
    when: [integers, propagation, local_search, first_order, nonzeros > 20000]
    prior: 0.1
    first: 8
    factors: {not solution: 3, not solution and nonzeros > 100000: 2}

  - <<: *dive
    name: presolved-dive
    observation: presolve tightens the relaxation that guides a dive
    parameters: {<<: *diving, presolve: *presolve}
    home: presolved-simplex
    when: [integers, propagation, local_search, elapsed > 0.5]
    prior: 0.08
    first: 3
    factors: {not solution: 24, not solution and elapsed > 4 and not exact_relaxation: 3}

  - &round
    <<: *dive
    name: round
    action: round the relaxation with propagation
    operator: round_relaxation
    parameters: {lp: *simplex, style: *counting, mend_seconds: 0.02}
    choices: {}
    trials: 1
    prior: 0.4
    first: 15
    factors: {nonzeros > 100000: 0.6}

  - <<: *round
    name: slope-scaling
    observation: the relaxation pays only a sliver of each fixed charge
    action: price each charge by how much of it was used, solve the LP again and round up, several times
    operator: scale_slopes
    parameters: {lp: *simplex, rounds: 6, style: *counting, mend_seconds: 0.02}
    when: [integers, propagation, local_search, exact_relaxation, continuous_share > 0.1]
    prior: 0.7
    first: 10

  - <<: *dive
    name: presolved-first-order-dive
    observation: presolve tightens the relaxation, and an approximate one comes sooner than an exact one
    parameters: {<<: *diving, lp: *first_order, presolve: *presolve}
    home: presolved
    when: [integers, not solution, propagation, local_search, first_order, elapsed > 1]
    prior: 1.5
    first: 2
    factors: {}

  - <<: *round
    name: first-order-round
    observation: on a large model, an approximate relaxation comes much sooner than an exact one
    parameters: {lp: *first_order, style: *counting, mend_seconds: 0.02}
    home: first-order
    when: [integers, propagation, local_search, first_order, nonzeros > 20000]
    prior: 2
    first: 3
    factors: {}

  - <<: *dive
    name: pump
    observation: there is no solution yet, and rounding alone violates rows
    action: alternate between rounding and the nearest point of the relaxation
    operator: pump
    parameters: {lp: *simplex, rounds: 30, style: *counting, mend_seconds: 0.05}
    choices: {}
    when: [integers, not solution, relaxation, propagation, local_search]
    prior: 0.8
    first: 1
    factors: {}

  - &repair
    name: repair
    observation: a point violates only some rows
    action: minimise the weighted violation in a sub-MIP around violated rows
    invariants: bounds, integrality and the columns far from those rows
    released: the columns near violated rows
    completion: by the sub-MIP
    operator: repair
    parameters: {from_empty: false, softening: 0.03, heaviest: 10000}
    choices: {engine: engine, effort: effort}
    seconds: 0.2
    size: 0.2
    home: repair
    when: [integers, not solution, near, propagation, graph]
    prior: 2.5
    patience: 100000

  - &build_up
    <<: *repair
    name: build-up
    observation: the empty plan breaks only the rows that demand something
    action: meet those demands a few at a time in sub-MIPs, and never break another row
    parameters: {from_empty: true, softening: 0, heaviest: 1.9}
    home: build-up
    when: [integers, not solution, propagation, graph, elapsed > 1]
    prior: 3
    factors: {elapsed > 3: 2}

  - &economise
    <<: *repair
    name: economise
    observation: a cheaper partial plan tends to leave room for what is missing
    action: lower the cost of the plan built up so far in sub-MIPs, with its violations held
    released: the columns around some costly ones
    operator: economise
    parameters: {noise: 0}
    home: build-up
    when: [integers, not solution, propagation, graph, elapsed > 5]
    prior: 1.5
    factors: {elapsed > 20: 3, elapsed > 30: 0.6}

  - &shake
    <<: *economise
    name: shake
    observation: the partial plan is as cheap as small changes make it, and still has no room
    action: rearrange it under blurred costs in sub-MIPs, with its violations held
    parameters: {noise: 0.7}
    when: &long_without [integers, not solution, propagation, graph, elapsed > 30]
    prior: 2
    factors: {}

  - <<: *build_up
    name: second-build-up
    observation: the first build-up may have reached a dead end
    action: build up again, and let a demand that stays unmet push out up to three others
    parameters: {from_empty: true, softening: 0, heaviest: 3.5}
    home: second-build-up
    when: *long_without

  - <<: *shake
    name: second-shake
    parameters: {noise: 0.3}
    home: second-build-up
    prior: 4

  - &near
    name: rens
    observation: most integer columns are whole in the relaxation
    action: fix those that the relaxation is surest of, and solve the rest
    invariants: the fixed columns
    released: fractional columns and those with a small reduced cost
    completion: by the sub-MIP
    operator: search_near_point
    parameters: {neighborhood: relaxation_enforced, center: relaxation}
    choices: {engine: cold_engine}
    seconds: 0.4
    size: 0.3
    when: [integers, relaxation]
    prior: 0.4
    first: 8
    factors: {not solution and elapsed > 3: 4}

  - <<: *near
    name: complete-start
    observation: the start is partial or infeasible
    action: keep as much of it as the rows allow, and solve the rest
    released: the columns that it leaves open, and ever more near its violated rows
    parameters: {neighborhood: start, center: start, engine: *highs}
    choices: {}
    seconds: 1.0
    size: 0.02
    when: [integers, start]
    trials: 8
    prior: 4
    first: 1000
    factors: {}

  - name: relax-and-fix
    observation: the columns follow an order, such as time
    action: decide one window after another, with the later ones relaxed
    invariants: the windows decided so far
    released: one window
    completion: by the last window's MIP
    operator: relax_and_fix
    each: ordered_grouping
    parameters:
      stages: 8
      engine: {solver: highs, options: {mip_rel_gap: 0.01, mip_max_nodes: 50, mip_pscost_minreliable: 0, mip_allow_restart: false}}
    trials: 1
    prior: 0.1
    factors: {not solution: 6}

  - &lns
    name: graph
    observation: columns that share rows must change together
    action: free a connected region around a costly column, and solve it as a sub-MIP
    invariants: every other decision of the current solution
    released: the columns nearest to the seed in the constraint graph
    completion: by the sub-MIP, and continuous columns by LP
    operator: search_neighborhood
    parameters: {neighborhood: graph}
    choices: {engine: engine, fixing: fixing, effort: effort}
    seconds: 0.15
    size: 0.2
    when: [integers, solution, graph]
    prior: 0.5
    first: 3
    patience: 50

  - <<: *lns
    name: binding-graph
    observation: the rows without slack are what holds the solution in place
    action: free a region connected by binding rows and used columns, and solve it as a sub-MIP
    parameters: {neighborhood: binding_graph}

  - <<: *lns
    name: diffusion
    observation: moving one thing needs all of its own columns, and the used ones at its destination
    action: free the columns that share most with a few costly ones, and used columns, and solve them as a sub-MIP
    released: those columns
    parameters: {neighborhood: diffusion}
    when: [integers, solution]

  - <<: *lns
    name: rows
    observation: a row can be settled anew only if all its columns are free
    action: free the columns of some random rows, and solve them as a sub-MIP
    released: the columns of those rows
    parameters: {neighborhood: random_rows}
    when: [integers, solution]
    prior: 0.3

  - <<: *lns
    name: mutation
    observation: a gain may lie in columns that no structure links
    action: free random columns, and solve them as a sub-MIP
    released: those columns
    parameters: {neighborhood: random_columns}
    when: [integers, solution]
    prior: 0.25

  - <<: *lns
    name: column-window
    observation: columns that the file lists together tend to be modelled together
    action: free a few runs of consecutive columns, and solve them as a sub-MIP
    released: those runs
    parameters: {neighborhood: column_window}
    when: [integers, solution]
    prior: 0.25

  - <<: *lns
    name: value-window
    observation: things with similar times or positions compete with each other
    action: free the decisions about the non-binary columns nearest to one value, and solve them as a sub-MIP
    released: the columns that share a row with those
    parameters: {neighborhood: value_window}
    when: [binaries, solution, binary_share < 0.995]
    prior: 0.2

  - <<: *lns
    name: rins
    observation: the solution and the relaxation agree on most columns
    action: free those where they differ, and solve them as a sub-MIP
    released: those columns, and then the ones with a small reduced cost
    parameters: {neighborhood: relaxation_induced}
    when: [integers, solution, relaxation]
    prior: 0.7
    first: 5

  - <<: *lns
    name: reduced-cost
    observation: the relaxation prices most columns out
    action: free the cheap columns and one region of the solution, and solve them as a sub-MIP
    released: those columns
    parameters: {neighborhood: reduced_cost}
    when: [integers, solution, relaxation, graph]
    prior: 0.4

  - <<: *lns
    name: crossover
    observation: another good solution differs from the current one
    action: free the columns where the two differ, and solve them as a sub-MIP
    released: those columns and their neighbours
    parameters: {neighborhood: crossover}
    when: [integers, solution, pool > 1, graph]
    prior: 0.25

  - <<: *lns
    name: groups
    observation: the columns fall into groups
    action: free all decisions of a window, of some groups, or of one and its neighbours
    released: the columns of those groups
    each: grouping
    parameters: {neighborhood: groups}
    when: [solution]
    prior: 0.4

  - <<: *lns
    name: sideways
    observation: the search is on a plateau
    action: move to a different solution that is no worse, in a connected region
    parameters: {neighborhood: graph, sideways: true}
    choices: {engine: engine, fixing: fixing}
    when: [binaries, solution, graph, stall > 0.1]
    prior: 0.25
    patience: 200

  - <<: *lns
    name: anneal
    observation: the current solution may be a local optimum that no neighborhood leads out of
    action: walk from it through small neighborhoods, forcing changes and accepting slightly worse solutions
    released: one small neighborhood after another
    operator: anneal
    parameters:
      engine: *quick
      steps: 10
      forced: 0.5
      acceptance: 0.2
      moves:
        - [graph, integer]
        - [binding_graph, integer]
        - [binding_graph, used]
        - [random_rows, integer]
        - [random_columns, used]
        - [reduced_cost, integer]
    choices: {}
    seconds: 0.2
    size: null
    home: anneal
    when: [integers, solution, graph, branching, not conditions, stall > 0.1]
    prior: 0.5
    first: 1
    patience: 10000
    factors: {nonzeros > 50000: 0.4, continuous > 2000: 0.3, elapsed > 10: 0.5}

  - <<: *lns
    name: restart
    observation: the search has settled in one valley, and a deeper one may lie far off
    action: make some used columns dear until they are dropped, descend again, and cross the result with the best
    released: one small neighborhood after another
    operator: restart
    parameters:
      moves:
        neighborhoods: [graph, binding_graph, diffusion, any_groups, random_rows, value_window, reduced_cost, relaxation_induced]
        fixings: [integer, used, all]
        engines:
          - {name: quick, value: *quick, effort: 1}
          - {name: patient, value: *quick, effort: 4}
          - {name: cpsat, value: *cpsat_engine, effort: 4}
          - {name: scip, value: *scip, effort: 6}
      settings:
        steps: 10  # a step of effort 1 may take this part of the trial's time
        penalty: 4.0  # a kick adds up to so many times a column's cost, and a used column's share of the objective
        kick_patience: 3  # failures in a row that end a kick,
        patience: 10  # and the fewest that end a descent
        crossings: 3  # steps from the best solution towards a descent's end
        acceptance: 0.3  # the share of those ends from which the next round starts
    choices: {}
    seconds: 0.2
    size: null
    home: restart
    when: [integers, solution, relaxation, graph, branching, stall > 0.1, elapsed > 1.5]
    prior: 1.5
    first: 1
    patience: 100000
    factors: {stall > 0.3: 2, elapsed > 30: 2, nonzeros > 200000: 0.4}

  - &distance
    <<: *lns
    name: local-branching
    observation: a better solution may differ in few columns, wherever they are
    action: search the whole model with a limit on how many binary columns change
    invariants: all but a few binary columns
    released: every column
    operator: search_by_distance
    parameters: {proximity: false}
    choices: {engine: engine}
    seconds: 1.0
    size: 0.1
    when: [binaries, solution, stall > 0.1, elapsed > 5]
    prior: 0.08
    first: 1

  - <<: *distance
    name: proximity
    action: demand a better objective, and look for the nearest solution that has one
    invariants: the whole model
    parameters: {proximity: true}
