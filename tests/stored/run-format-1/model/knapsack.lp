Maximize
 5 a + 4 b + 3 c + 7
Subject To
 weight: 2 a + 3 b + c <= 5
Binary
 a b c
End
