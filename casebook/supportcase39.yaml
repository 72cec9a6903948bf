format: 1
name: supportcase39
model: f81ed6f54424a444aa176045b4dcf921f100d696f9d995fba7a2cca9279af406
features: {log10 columns / 5: 0.602, log10 rows / 5: 0.843, log10 row length / 3: 0.468, general integer columns: 0.999, columns with a cost: 1.0, knapsack rows: 1.0}
result:
  status: feasible
  gap: 0.00020933211694901626
  seconds: 300.0027
  threads: 2
  first_solution: {arm: highs-tree, seconds: 8.3592}
worked:
- arm: rins
  action: free those where they differ, and solve them as a sub-MIP
  outcomes: {improved: 4, no_improvement: 29, exhausted: 23}
  seconds: 21.4
  relative_gain: 0.00759
  last_gain_at: 11.6
  last_trial: {outcome: no_improvement, size: '0.097', note: '99 integer of 99 columns, 1619 rows'}
- arm: graph
  action: free a connected region around a costly column, and solve it as a sub-MIP
  outcomes: {improved: 20, no_improvement: 72, exhausted: 64}
  seconds: 25.3
  relative_gain: 0.00336
  last_gain_at: 47.1
  last_trial: {outcome: no_improvement, size: '0.0666', note: '68 integer of 68 columns, 1318 rows'}
- arm: reduced-cost
  action: free the cheap columns and one region of the solution, and solve them as a sub-MIP
  outcomes: {improved: 24, exhausted: 51, no_improvement: 67}
  seconds: 39.1
  relative_gain: 0.00126
  last_gain_at: 73.6
  last_trial: {outcome: exhausted, size: '0.0314', note: '333 integer of 333 columns, 4389 rows'}
- arm: binding-graph
  action: free a region connected by binding rows and used columns, and solve it as a sub-MIP
  outcomes: {improved: 12, exhausted: 57, no_improvement: 73}
  seconds: 32.0
  relative_gain: 0.000895
  last_gain_at: 43.2
  last_trial: {outcome: no_improvement, size: '0.048', note: '49 integer of 49 columns, 935 rows'}
- arm: rows
  action: free the columns of some random rows, and solve them as a sub-MIP
  outcomes: {improved: 22, no_improvement: 71, exhausted: 61}
  seconds: 14.3
  relative_gain: 0.000126
  last_gain_at: 54.0
  last_trial: {outcome: exhausted, size: '0.187', note: '187 integer of 187 columns, 2323 rows'}
failed:
- arm: cpsat-portfolio
  action: keep them alive in turn on one core, restarting from the incumbent when they fall behind
  outcomes: {no_improvement: 1}
  seconds: 54.9
  last_trial: {outcome: no_improvement, note: still open when the run ended}
- arm: crossover
  action: free the columns where the two differ, and solve them as a sub-MIP
  outcomes: {no_improvement: 23, exhausted: 14}
  seconds: 33.2
  last_trial: {outcome: no_improvement, size: '0.0703', note: still open when the run ended}
- arm: anneal
  action: walk from it through small neighborhoods, forcing changes and accepting slightly worse solutions
  outcomes: {no_improvement: 48}
  seconds: 27.1
  last_trial: {outcome: no_improvement, note: '1 of 10 moves taken, up to 75.1 above the best'}
- arm: rens
  action: fix those that the relaxation is surest of, and solve the rest
  outcomes: {exhausted: 10, no_improvement: 18}
  seconds: 20.7
  last_trial: {outcome: exhausted, size: '0.082', note: the fixings contradict each other}
- arm: cpsat-tree
  action: keep a CP-SAT search alive, restarting it from the incumbent when it falls behind
  outcomes: {no_improvement: 1}
  seconds: 19.1
  last_trial: {outcome: no_improvement, note: still open when the run ended}
