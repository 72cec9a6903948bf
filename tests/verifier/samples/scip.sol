solution status: optimal solution found
objective value:                 125.5
trucks                     1 	(obj:-12)
bulk                       7 	(obj:2.5)
parcels                    5 	(obj:4)
