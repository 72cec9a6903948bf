format: 1
name: ns1905797
model: 510f8d4863756bbf931592a965e00e03a705455ad1cf28994226064d6f592021
features: {log10 columns / 5: 0.852, log10 rows / 5: 0.943, log10 row length / 3: 0.25, binary columns: 0.972, continuous columns: 0.028, columns with a cost: 0.943, partitioning rows: 0.001, precedence rows: 0.005, variable bound rows: 0.034, flow rows: 0.005, knapsack rows: 0.005, big-M rows: 0.949}
result:
  status: feasible
  gap: 0.19445868211860468
  seconds: 300.0017
  threads: 2
  first_solution: {arm: second-build-up, seconds: 274.2692}
worked:
- arm: diffusion
  action: free the columns that share most with a few costly ones, and used columns, and solve them as a sub-MIP
  outcomes: {exhausted: 208, improved: 33, no_improvement: 282}
  seconds: 33.7
  relative_gain: 0.108
  last_gain_at: 293.5
  last_trial: {outcome: no_improvement, size: '0.0277', note: '489 integer of 990 columns, 1493 rows'}
- arm: reduced-cost
  action: free the cheap columns and one region of the solution, and solve them as a sub-MIP
  outcomes: {exhausted: 52, no_improvement: 74, improved: 14}
  seconds: 7.6
  relative_gain: 0.0195
  last_gain_at: 299.6
  last_trial: {outcome: no_improvement, size: '0.0531', note: still open when the run ended}
- arm: graph
  action: free a connected region around a costly column, and solve it as a sub-MIP
  outcomes: {no_improvement: 26, exhausted: 16, improved: 1}
  seconds: 3.2
  relative_gain: 6.66e-05
  last_gain_at: 290.9
  last_trial: {outcome: no_improvement, size: '0.0109', note: '189 integer of 651 columns, 882 rows'}
- arm: second-build-up
  action: build up again, and let a demand that stays unmet push out up to three others
  outcomes: {no_improvement: 338, exhausted: 253, first_feasible: 1}
  seconds: 92.4
  last_gain_at: 274.3
  last_trial: {outcome: first_feasible, size: '0.0908', note: 0 rows violated}
failed:
- arm: build-up
  action: meet those demands a few at a time in sub-MIPs, and never break another row
  outcomes: {no_improvement: 329, exhausted: 246}
  seconds: 105.0
  last_trial: {outcome: no_improvement, size: '0.0885', note: 2 rows violated}
- arm: second-shake
  action: rearrange it under blurred costs in sub-MIPs, with its violations held
  outcomes: {exhausted: 289, no_improvement: 400}
  seconds: 57.6
  last_trial: {outcome: no_improvement, size: '0.155', note: cost 16.2826}
- arm: economise
  action: lower the cost of the plan built up so far in sub-MIPs, with its violations held
  outcomes: {exhausted: 133, no_improvement: 181}
  seconds: 39.8
  last_trial: {outcome: exhausted, size: '0.167', note: cost 15.0886}
- arm: repair
  action: minimise the weighted violation in a sub-MIP around violated rows
  outcomes: {no_improvement: 94, exhausted: 71}
  seconds: 36.3
  last_trial: {outcome: exhausted, size: '0.023', note: 3 rows violated}
- arm: cpsat-tree
  action: keep a CP-SAT search alive, restarting it from the incumbent when it falls behind
  outcomes: {no_improvement: 1}
  seconds: 34.9
  last_trial: {outcome: no_improvement, note: still open when the run ended}
