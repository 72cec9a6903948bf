Stopped on time - objective value 125.50000000
      0 trucks         1          -12
      2 bulk           7          2.5
      3 parcels        5            4
