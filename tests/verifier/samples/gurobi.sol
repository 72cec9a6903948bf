# Solution for model depot
# Objective value = 1.255e+02
trucks 1
late -0
bulk 7
parcels 5
slack 0
