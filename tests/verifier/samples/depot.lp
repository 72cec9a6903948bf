\Problem name: depot
Maximize
 profit: -12 trucks - 3 late + 2.5 bulk + 4 parcels + 0 slack + 100
Subject To
 space: 4 trucks + 0.5 bulk
   + 1.25 parcels <= 40
 demand: 12 <= 10 trucks + bulk <= 42
 balance: bulk - parcels + slack = 2
 overtime: late = 0 -> trucks <= 1
Bounds
 trucks <= 5
 3 <= bulk <= 20
 parcels <= 15
 slack free
Generals
 trucks
Binaries
 late
Semi-continuous
 bulk
SOS
 order: S2:: slack:3 bulk:1 parcels:2
End
