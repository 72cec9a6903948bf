Maximize
 value: 5 x + 4 y
Subject To
 space: 6 x + 4 y <= 24
 time: x + 2 y <= 6
Generals
 x y
End
