Model status
Optimal

# Primal solution values
Feasible
Objective 125.5
# Columns 5
trucks 1
late 0
bulk 7
parcels 5
slack 0
# Rows 1
space 13.75

# Dual solution values
None
