* Every section of the format in one small model.
NAME          depot
OBJSENSE
    MAX
ROWS
 N  profit
 L  space
 G  demand
 E  balance
 L  overtime
 N  spare
COLUMNS
    MARKER    'MARKER'                 'INTORG'
    trucks    profit             -12   space                4
    trucks    demand              10   overtime             1
    late      profit              -3
    MARKER    'MARKER'                 'INTEND'
    bulk      profit             2.5   space              0.5
    bulk      demand               1   balance              1
    parcels   profit               4   balance             -1
    parcels   space             1.25   spare                7
    slack     balance              1
RHS
    rhs       profit            -100   space               40
    rhs       demand              12   balance              2
    rhs       overtime             1
RANGES
    rng       demand              30
BOUNDS
 UP bnd       trucks               5
 LO bnd       bulk                 3
 SC bnd       bulk                20
 UP bnd       parcels             15
 FR bnd       slack
SOS
 S2 SOS       order                1
    slack                          3
    bulk                           1
    parcels                        2
INDICATORS
 IF overtime  late                 0
ENDATA
