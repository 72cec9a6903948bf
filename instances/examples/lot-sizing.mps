NAME        lot-sizing
ROWS
 N  Obj     
 E  balance[item1,week1]
 E  balance[item1,week2]
 E  balance[item1,week3]
 E  balance[item1,week4]
 E  balance[item1,week5]
 E  balance[item1,week6]
 E  balance[item1,week7]
 E  balance[item1,week8]
 E  balance[item1,week9]
 E  balance[item1,week10]
 E  balance[item1,week11]
 E  balance[item1,week12]
 E  balance[item2,week1]
 E  balance[item2,week2]
 E  balance[item2,week3]
 E  balance[item2,week4]
 E  balance[item2,week5]
 E  balance[item2,week6]
 E  balance[item2,week7]
 E  balance[item2,week8]
 E  balance[item2,week9]
 E  balance[item2,week10]
 E  balance[item2,week11]
 E  balance[item2,week12]
 E  balance[item3,week1]
 E  balance[item3,week2]
 E  balance[item3,week3]
 E  balance[item3,week4]
 E  balance[item3,week5]
 E  balance[item3,week6]
 E  balance[item3,week7]
 E  balance[item3,week8]
 E  balance[item3,week9]
 E  balance[item3,week10]
 E  balance[item3,week11]
 E  balance[item3,week12]
 E  balance[item4,week1]
 E  balance[item4,week2]
 E  balance[item4,week3]
 E  balance[item4,week4]
 E  balance[item4,week5]
 E  balance[item4,week6]
 E  balance[item4,week7]
 E  balance[item4,week8]
 E  balance[item4,week9]
 E  balance[item4,week10]
 E  balance[item4,week11]
 E  balance[item4,week12]
 E  balance[item5,week1]
 E  balance[item5,week2]
 E  balance[item5,week3]
 E  balance[item5,week4]
 E  balance[item5,week5]
 E  balance[item5,week6]
 E  balance[item5,week7]
 E  balance[item5,week8]
 E  balance[item5,week9]
 E  balance[item5,week10]
 E  balance[item5,week11]
 E  balance[item5,week12]
 E  balance[item6,week1]
 E  balance[item6,week2]
 E  balance[item6,week3]
 E  balance[item6,week4]
 E  balance[item6,week5]
 E  balance[item6,week6]
 E  balance[item6,week7]
 E  balance[item6,week8]
 E  balance[item6,week9]
 E  balance[item6,week10]
 E  balance[item6,week11]
 E  balance[item6,week12]
 E  balance[item7,week1]
 E  balance[item7,week2]
 E  balance[item7,week3]
 E  balance[item7,week4]
 E  balance[item7,week5]
 E  balance[item7,week6]
 E  balance[item7,week7]
 E  balance[item7,week8]
 E  balance[item7,week9]
 E  balance[item7,week10]
 E  balance[item7,week11]
 E  balance[item7,week12]
 E  balance[item8,week1]
 E  balance[item8,week2]
 E  balance[item8,week3]
 E  balance[item8,week4]
 E  balance[item8,week5]
 E  balance[item8,week6]
 E  balance[item8,week7]
 E  balance[item8,week8]
 E  balance[item8,week9]
 E  balance[item8,week10]
 E  balance[item8,week11]
 E  balance[item8,week12]
 L  needs_setup[item1,week1]
 L  needs_setup[item1,week2]
 L  needs_setup[item1,week3]
 L  needs_setup[item1,week4]
 L  needs_setup[item1,week5]
 L  needs_setup[item1,week6]
 L  needs_setup[item1,week7]
 L  needs_setup[item1,week8]
 L  needs_setup[item1,week9]
 L  needs_setup[item1,week10]
 L  needs_setup[item1,week11]
 L  needs_setup[item1,week12]
 L  needs_setup[item2,week1]
 L  needs_setup[item2,week2]
 L  needs_setup[item2,week3]
 L  needs_setup[item2,week4]
 L  needs_setup[item2,week5]
 L  needs_setup[item2,week6]
 L  needs_setup[item2,week7]
 L  needs_setup[item2,week8]
 L  needs_setup[item2,week9]
 L  needs_setup[item2,week10]
 L  needs_setup[item2,week11]
 L  needs_setup[item2,week12]
 L  needs_setup[item3,week1]
 L  needs_setup[item3,week2]
 L  needs_setup[item3,week3]
 L  needs_setup[item3,week4]
 L  needs_setup[item3,week5]
 L  needs_setup[item3,week6]
 L  needs_setup[item3,week7]
 L  needs_setup[item3,week8]
 L  needs_setup[item3,week9]
 L  needs_setup[item3,week10]
 L  needs_setup[item3,week11]
 L  needs_setup[item3,week12]
 L  needs_setup[item4,week1]
 L  needs_setup[item4,week2]
 L  needs_setup[item4,week3]
 L  needs_setup[item4,week4]
 L  needs_setup[item4,week5]
 L  needs_setup[item4,week6]
 L  needs_setup[item4,week7]
 L  needs_setup[item4,week8]
 L  needs_setup[item4,week9]
 L  needs_setup[item4,week10]
 L  needs_setup[item4,week11]
 L  needs_setup[item4,week12]
 L  needs_setup[item5,week1]
 L  needs_setup[item5,week2]
 L  needs_setup[item5,week3]
 L  needs_setup[item5,week4]
 L  needs_setup[item5,week5]
 L  needs_setup[item5,week6]
 L  needs_setup[item5,week7]
 L  needs_setup[item5,week8]
 L  needs_setup[item5,week9]
 L  needs_setup[item5,week10]
 L  needs_setup[item5,week11]
 L  needs_setup[item5,week12]
 L  needs_setup[item6,week1]
 L  needs_setup[item6,week2]
 L  needs_setup[item6,week3]
 L  needs_setup[item6,week4]
 L  needs_setup[item6,week5]
 L  needs_setup[item6,week6]
 L  needs_setup[item6,week7]
 L  needs_setup[item6,week8]
 L  needs_setup[item6,week9]
 L  needs_setup[item6,week10]
 L  needs_setup[item6,week11]
 L  needs_setup[item6,week12]
 L  needs_setup[item7,week1]
 L  needs_setup[item7,week2]
 L  needs_setup[item7,week3]
 L  needs_setup[item7,week4]
 L  needs_setup[item7,week5]
 L  needs_setup[item7,week6]
 L  needs_setup[item7,week7]
 L  needs_setup[item7,week8]
 L  needs_setup[item7,week9]
 L  needs_setup[item7,week10]
 L  needs_setup[item7,week11]
 L  needs_setup[item7,week12]
 L  needs_setup[item8,week1]
 L  needs_setup[item8,week2]
 L  needs_setup[item8,week3]
 L  needs_setup[item8,week4]
 L  needs_setup[item8,week5]
 L  needs_setup[item8,week6]
 L  needs_setup[item8,week7]
 L  needs_setup[item8,week8]
 L  needs_setup[item8,week9]
 L  needs_setup[item8,week10]
 L  needs_setup[item8,week11]
 L  needs_setup[item8,week12]
 L  machine[week1]
 L  machine[week2]
 L  machine[week3]
 L  machine[week4]
 L  machine[week5]
 L  machine[week6]
 L  machine[week7]
 L  machine[week8]
 L  machine[week9]
 L  machine[week10]
 L  machine[week11]
 L  machine[week12]
COLUMNS
    make[item1,week1]  balance[item1,week1]  1
    make[item1,week1]  needs_setup[item1,week1]  1
    make[item1,week1]  machine[week1]  1
    make[item1,week2]  balance[item1,week2]  1
    make[item1,week2]  needs_setup[item1,week2]  1
    make[item1,week2]  machine[week2]  1
    make[item1,week3]  balance[item1,week3]  1
    make[item1,week3]  needs_setup[item1,week3]  1
    make[item1,week3]  machine[week3]  1
    make[item1,week4]  balance[item1,week4]  1
    make[item1,week4]  needs_setup[item1,week4]  1
    make[item1,week4]  machine[week4]  1
    make[item1,week5]  balance[item1,week5]  1
    make[item1,week5]  needs_setup[item1,week5]  1
    make[item1,week5]  machine[week5]  1
    make[item1,week6]  balance[item1,week6]  1
    make[item1,week6]  needs_setup[item1,week6]  1
    make[item1,week6]  machine[week6]  1
    make[item1,week7]  balance[item1,week7]  1
    make[item1,week7]  needs_setup[item1,week7]  1
    make[item1,week7]  machine[week7]  1
    make[item1,week8]  balance[item1,week8]  1
    make[item1,week8]  needs_setup[item1,week8]  1
    make[item1,week8]  machine[week8]  1
    make[item1,week9]  balance[item1,week9]  1
    make[item1,week9]  needs_setup[item1,week9]  1
    make[item1,week9]  machine[week9]  1
    make[item1,week10]  balance[item1,week10]  1
    make[item1,week10]  needs_setup[item1,week10]  1
    make[item1,week10]  machine[week10]  1
    make[item1,week11]  balance[item1,week11]  1
    make[item1,week11]  needs_setup[item1,week11]  1
    make[item1,week11]  machine[week11]  1
    make[item1,week12]  balance[item1,week12]  1
    make[item1,week12]  needs_setup[item1,week12]  1
    make[item1,week12]  machine[week12]  1
    make[item2,week1]  balance[item2,week1]  1
    make[item2,week1]  needs_setup[item2,week1]  1
    make[item2,week1]  machine[week1]  1
    make[item2,week2]  balance[item2,week2]  1
    make[item2,week2]  needs_setup[item2,week2]  1
    make[item2,week2]  machine[week2]  1
    make[item2,week3]  balance[item2,week3]  1
    make[item2,week3]  needs_setup[item2,week3]  1
    make[item2,week3]  machine[week3]  1
    make[item2,week4]  balance[item2,week4]  1
    make[item2,week4]  needs_setup[item2,week4]  1
    make[item2,week4]  machine[week4]  1
    make[item2,week5]  balance[item2,week5]  1
    make[item2,week5]  needs_setup[item2,week5]  1
    make[item2,week5]  machine[week5]  1
    make[item2,week6]  balance[item2,week6]  1
    make[item2,week6]  needs_setup[item2,week6]  1
    make[item2,week6]  machine[week6]  1
    make[item2,week7]  balance[item2,week7]  1
    make[item2,week7]  needs_setup[item2,week7]  1
    make[item2,week7]  machine[week7]  1
    make[item2,week8]  balance[item2,week8]  1
    make[item2,week8]  needs_setup[item2,week8]  1
    make[item2,week8]  machine[week8]  1
    make[item2,week9]  balance[item2,week9]  1
    make[item2,week9]  needs_setup[item2,week9]  1
    make[item2,week9]  machine[week9]  1
    make[item2,week10]  balance[item2,week10]  1
    make[item2,week10]  needs_setup[item2,week10]  1
    make[item2,week10]  machine[week10]  1
    make[item2,week11]  balance[item2,week11]  1
    make[item2,week11]  needs_setup[item2,week11]  1
    make[item2,week11]  machine[week11]  1
    make[item2,week12]  balance[item2,week12]  1
    make[item2,week12]  needs_setup[item2,week12]  1
    make[item2,week12]  machine[week12]  1
    make[item3,week1]  balance[item3,week1]  1
    make[item3,week1]  needs_setup[item3,week1]  1
    make[item3,week1]  machine[week1]  1
    make[item3,week2]  balance[item3,week2]  1
    make[item3,week2]  needs_setup[item3,week2]  1
    make[item3,week2]  machine[week2]  1
    make[item3,week3]  balance[item3,week3]  1
    make[item3,week3]  needs_setup[item3,week3]  1
    make[item3,week3]  machine[week3]  1
    make[item3,week4]  balance[item3,week4]  1
    make[item3,week4]  needs_setup[item3,week4]  1
    make[item3,week4]  machine[week4]  1
    make[item3,week5]  balance[item3,week5]  1
    make[item3,week5]  needs_setup[item3,week5]  1
    make[item3,week5]  machine[week5]  1
    make[item3,week6]  balance[item3,week6]  1
    make[item3,week6]  needs_setup[item3,week6]  1
    make[item3,week6]  machine[week6]  1
    make[item3,week7]  balance[item3,week7]  1
    make[item3,week7]  needs_setup[item3,week7]  1
    make[item3,week7]  machine[week7]  1
    make[item3,week8]  balance[item3,week8]  1
    make[item3,week8]  needs_setup[item3,week8]  1
    make[item3,week8]  machine[week8]  1
    make[item3,week9]  balance[item3,week9]  1
    make[item3,week9]  needs_setup[item3,week9]  1
    make[item3,week9]  machine[week9]  1
    make[item3,week10]  balance[item3,week10]  1
    make[item3,week10]  needs_setup[item3,week10]  1
    make[item3,week10]  machine[week10]  1
    make[item3,week11]  balance[item3,week11]  1
    make[item3,week11]  needs_setup[item3,week11]  1
    make[item3,week11]  machine[week11]  1
    make[item3,week12]  balance[item3,week12]  1
    make[item3,week12]  needs_setup[item3,week12]  1
    make[item3,week12]  machine[week12]  1
    make[item4,week1]  balance[item4,week1]  1
    make[item4,week1]  needs_setup[item4,week1]  1
    make[item4,week1]  machine[week1]  1
    make[item4,week2]  balance[item4,week2]  1
    make[item4,week2]  needs_setup[item4,week2]  1
    make[item4,week2]  machine[week2]  1
    make[item4,week3]  balance[item4,week3]  1
    make[item4,week3]  needs_setup[item4,week3]  1
    make[item4,week3]  machine[week3]  1
    make[item4,week4]  balance[item4,week4]  1
    make[item4,week4]  needs_setup[item4,week4]  1
    make[item4,week4]  machine[week4]  1
    make[item4,week5]  balance[item4,week5]  1
    make[item4,week5]  needs_setup[item4,week5]  1
    make[item4,week5]  machine[week5]  1
    make[item4,week6]  balance[item4,week6]  1
    make[item4,week6]  needs_setup[item4,week6]  1
    make[item4,week6]  machine[week6]  1
    make[item4,week7]  balance[item4,week7]  1
    make[item4,week7]  needs_setup[item4,week7]  1
    make[item4,week7]  machine[week7]  1
    make[item4,week8]  balance[item4,week8]  1
    make[item4,week8]  needs_setup[item4,week8]  1
    make[item4,week8]  machine[week8]  1
    make[item4,week9]  balance[item4,week9]  1
    make[item4,week9]  needs_setup[item4,week9]  1
    make[item4,week9]  machine[week9]  1
    make[item4,week10]  balance[item4,week10]  1
    make[item4,week10]  needs_setup[item4,week10]  1
    make[item4,week10]  machine[week10]  1
    make[item4,week11]  balance[item4,week11]  1
    make[item4,week11]  needs_setup[item4,week11]  1
    make[item4,week11]  machine[week11]  1
    make[item4,week12]  balance[item4,week12]  1
    make[item4,week12]  needs_setup[item4,week12]  1
    make[item4,week12]  machine[week12]  1
    make[item5,week1]  balance[item5,week1]  1
    make[item5,week1]  needs_setup[item5,week1]  1
    make[item5,week1]  machine[week1]  1
    make[item5,week2]  balance[item5,week2]  1
    make[item5,week2]  needs_setup[item5,week2]  1
    make[item5,week2]  machine[week2]  1
    make[item5,week3]  balance[item5,week3]  1
    make[item5,week3]  needs_setup[item5,week3]  1
    make[item5,week3]  machine[week3]  1
    make[item5,week4]  balance[item5,week4]  1
    make[item5,week4]  needs_setup[item5,week4]  1
    make[item5,week4]  machine[week4]  1
    make[item5,week5]  balance[item5,week5]  1
    make[item5,week5]  needs_setup[item5,week5]  1
    make[item5,week5]  machine[week5]  1
    make[item5,week6]  balance[item5,week6]  1
    make[item5,week6]  needs_setup[item5,week6]  1
    make[item5,week6]  machine[week6]  1
    make[item5,week7]  balance[item5,week7]  1
    make[item5,week7]  needs_setup[item5,week7]  1
    make[item5,week7]  machine[week7]  1
    make[item5,week8]  balance[item5,week8]  1
    make[item5,week8]  needs_setup[item5,week8]  1
    make[item5,week8]  machine[week8]  1
    make[item5,week9]  balance[item5,week9]  1
    make[item5,week9]  needs_setup[item5,week9]  1
    make[item5,week9]  machine[week9]  1
    make[item5,week10]  balance[item5,week10]  1
    make[item5,week10]  needs_setup[item5,week10]  1
    make[item5,week10]  machine[week10]  1
    make[item5,week11]  balance[item5,week11]  1
    make[item5,week11]  needs_setup[item5,week11]  1
    make[item5,week11]  machine[week11]  1
    make[item5,week12]  balance[item5,week12]  1
    make[item5,week12]  needs_setup[item5,week12]  1
    make[item5,week12]  machine[week12]  1
    make[item6,week1]  balance[item6,week1]  1
    make[item6,week1]  needs_setup[item6,week1]  1
    make[item6,week1]  machine[week1]  1
    make[item6,week2]  balance[item6,week2]  1
    make[item6,week2]  needs_setup[item6,week2]  1
    make[item6,week2]  machine[week2]  1
    make[item6,week3]  balance[item6,week3]  1
    make[item6,week3]  needs_setup[item6,week3]  1
    make[item6,week3]  machine[week3]  1
    make[item6,week4]  balance[item6,week4]  1
    make[item6,week4]  needs_setup[item6,week4]  1
    make[item6,week4]  machine[week4]  1
    make[item6,week5]  balance[item6,week5]  1
    make[item6,week5]  needs_setup[item6,week5]  1
    make[item6,week5]  machine[week5]  1
    make[item6,week6]  balance[item6,week6]  1
    make[item6,week6]  needs_setup[item6,week6]  1
    make[item6,week6]  machine[week6]  1
    make[item6,week7]  balance[item6,week7]  1
    make[item6,week7]  needs_setup[item6,week7]  1
    make[item6,week7]  machine[week7]  1
    make[item6,week8]  balance[item6,week8]  1
    make[item6,week8]  needs_setup[item6,week8]  1
    make[item6,week8]  machine[week8]  1
    make[item6,week9]  balance[item6,week9]  1
    make[item6,week9]  needs_setup[item6,week9]  1
    make[item6,week9]  machine[week9]  1
    make[item6,week10]  balance[item6,week10]  1
    make[item6,week10]  needs_setup[item6,week10]  1
    make[item6,week10]  machine[week10]  1
    make[item6,week11]  balance[item6,week11]  1
    make[item6,week11]  needs_setup[item6,week11]  1
    make[item6,week11]  machine[week11]  1
    make[item6,week12]  balance[item6,week12]  1
    make[item6,week12]  needs_setup[item6,week12]  1
    make[item6,week12]  machine[week12]  1
    make[item7,week1]  balance[item7,week1]  1
    make[item7,week1]  needs_setup[item7,week1]  1
    make[item7,week1]  machine[week1]  1
    make[item7,week2]  balance[item7,week2]  1
    make[item7,week2]  needs_setup[item7,week2]  1
    make[item7,week2]  machine[week2]  1
    make[item7,week3]  balance[item7,week3]  1
    make[item7,week3]  needs_setup[item7,week3]  1
    make[item7,week3]  machine[week3]  1
    make[item7,week4]  balance[item7,week4]  1
    make[item7,week4]  needs_setup[item7,week4]  1
    make[item7,week4]  machine[week4]  1
    make[item7,week5]  balance[item7,week5]  1
    make[item7,week5]  needs_setup[item7,week5]  1
    make[item7,week5]  machine[week5]  1
    make[item7,week6]  balance[item7,week6]  1
    make[item7,week6]  needs_setup[item7,week6]  1
    make[item7,week6]  machine[week6]  1
    make[item7,week7]  balance[item7,week7]  1
    make[item7,week7]  needs_setup[item7,week7]  1
    make[item7,week7]  machine[week7]  1
    make[item7,week8]  balance[item7,week8]  1
    make[item7,week8]  needs_setup[item7,week8]  1
    make[item7,week8]  machine[week8]  1
    make[item7,week9]  balance[item7,week9]  1
    make[item7,week9]  needs_setup[item7,week9]  1
    make[item7,week9]  machine[week9]  1
    make[item7,week10]  balance[item7,week10]  1
    make[item7,week10]  needs_setup[item7,week10]  1
    make[item7,week10]  machine[week10]  1
    make[item7,week11]  balance[item7,week11]  1
    make[item7,week11]  needs_setup[item7,week11]  1
    make[item7,week11]  machine[week11]  1
    make[item7,week12]  balance[item7,week12]  1
    make[item7,week12]  needs_setup[item7,week12]  1
    make[item7,week12]  machine[week12]  1
    make[item8,week1]  balance[item8,week1]  1
    make[item8,week1]  needs_setup[item8,week1]  1
    make[item8,week1]  machine[week1]  1
    make[item8,week2]  balance[item8,week2]  1
    make[item8,week2]  needs_setup[item8,week2]  1
    make[item8,week2]  machine[week2]  1
    make[item8,week3]  balance[item8,week3]  1
    make[item8,week3]  needs_setup[item8,week3]  1
    make[item8,week3]  machine[week3]  1
    make[item8,week4]  balance[item8,week4]  1
    make[item8,week4]  needs_setup[item8,week4]  1
    make[item8,week4]  machine[week4]  1
    make[item8,week5]  balance[item8,week5]  1
    make[item8,week5]  needs_setup[item8,week5]  1
    make[item8,week5]  machine[week5]  1
    make[item8,week6]  balance[item8,week6]  1
    make[item8,week6]  needs_setup[item8,week6]  1
    make[item8,week6]  machine[week6]  1
    make[item8,week7]  balance[item8,week7]  1
    make[item8,week7]  needs_setup[item8,week7]  1
    make[item8,week7]  machine[week7]  1
    make[item8,week8]  balance[item8,week8]  1
    make[item8,week8]  needs_setup[item8,week8]  1
    make[item8,week8]  machine[week8]  1
    make[item8,week9]  balance[item8,week9]  1
    make[item8,week9]  needs_setup[item8,week9]  1
    make[item8,week9]  machine[week9]  1
    make[item8,week10]  balance[item8,week10]  1
    make[item8,week10]  needs_setup[item8,week10]  1
    make[item8,week10]  machine[week10]  1
    make[item8,week11]  balance[item8,week11]  1
    make[item8,week11]  needs_setup[item8,week11]  1
    make[item8,week11]  machine[week11]  1
    make[item8,week12]  balance[item8,week12]  1
    make[item8,week12]  needs_setup[item8,week12]  1
    make[item8,week12]  machine[week12]  1
    stock[item1,week1]  Obj       3
    stock[item1,week1]  balance[item1,week1]  -1
    stock[item1,week1]  balance[item1,week2]  1
    stock[item1,week2]  Obj       3
    stock[item1,week2]  balance[item1,week2]  -1
    stock[item1,week2]  balance[item1,week3]  1
    stock[item1,week3]  Obj       3
    stock[item1,week3]  balance[item1,week3]  -1
    stock[item1,week3]  balance[item1,week4]  1
    stock[item1,week4]  Obj       3
    stock[item1,week4]  balance[item1,week4]  -1
    stock[item1,week4]  balance[item1,week5]  1
    stock[item1,week5]  Obj       3
    stock[item1,week5]  balance[item1,week5]  -1
    stock[item1,week5]  balance[item1,week6]  1
    stock[item1,week6]  Obj       3
    stock[item1,week6]  balance[item1,week6]  -1
    stock[item1,week6]  balance[item1,week7]  1
    stock[item1,week7]  Obj       3
    stock[item1,week7]  balance[item1,week7]  -1
    stock[item1,week7]  balance[item1,week8]  1
    stock[item1,week8]  Obj       3
    stock[item1,week8]  balance[item1,week8]  -1
    stock[item1,week8]  balance[item1,week9]  1
    stock[item1,week9]  Obj       3
    stock[item1,week9]  balance[item1,week9]  -1
    stock[item1,week9]  balance[item1,week10]  1
    stock[item1,week10]  Obj       3
    stock[item1,week10]  balance[item1,week10]  -1
    stock[item1,week10]  balance[item1,week11]  1
    stock[item1,week11]  Obj       3
    stock[item1,week11]  balance[item1,week11]  -1
    stock[item1,week11]  balance[item1,week12]  1
    stock[item1,week12]  Obj       3
    stock[item1,week12]  balance[item1,week12]  -1
    stock[item2,week1]  Obj       2
    stock[item2,week1]  balance[item2,week1]  -1
    stock[item2,week1]  balance[item2,week2]  1
    stock[item2,week2]  Obj       2
    stock[item2,week2]  balance[item2,week2]  -1
    stock[item2,week2]  balance[item2,week3]  1
    stock[item2,week3]  Obj       2
    stock[item2,week3]  balance[item2,week3]  -1
    stock[item2,week3]  balance[item2,week4]  1
    stock[item2,week4]  Obj       2
    stock[item2,week4]  balance[item2,week4]  -1
    stock[item2,week4]  balance[item2,week5]  1
    stock[item2,week5]  Obj       2
    stock[item2,week5]  balance[item2,week5]  -1
    stock[item2,week5]  balance[item2,week6]  1
    stock[item2,week6]  Obj       2
    stock[item2,week6]  balance[item2,week6]  -1
    stock[item2,week6]  balance[item2,week7]  1
    stock[item2,week7]  Obj       2
    stock[item2,week7]  balance[item2,week7]  -1
    stock[item2,week7]  balance[item2,week8]  1
    stock[item2,week8]  Obj       2
    stock[item2,week8]  balance[item2,week8]  -1
    stock[item2,week8]  balance[item2,week9]  1
    stock[item2,week9]  Obj       2
    stock[item2,week9]  balance[item2,week9]  -1
    stock[item2,week9]  balance[item2,week10]  1
    stock[item2,week10]  Obj       2
    stock[item2,week10]  balance[item2,week10]  -1
    stock[item2,week10]  balance[item2,week11]  1
    stock[item2,week11]  Obj       2
    stock[item2,week11]  balance[item2,week11]  -1
    stock[item2,week11]  balance[item2,week12]  1
    stock[item2,week12]  Obj       2
    stock[item2,week12]  balance[item2,week12]  -1
    stock[item3,week1]  Obj       3
    stock[item3,week1]  balance[item3,week1]  -1
    stock[item3,week1]  balance[item3,week2]  1
    stock[item3,week2]  Obj       3
    stock[item3,week2]  balance[item3,week2]  -1
    stock[item3,week2]  balance[item3,week3]  1
    stock[item3,week3]  Obj       3
    stock[item3,week3]  balance[item3,week3]  -1
    stock[item3,week3]  balance[item3,week4]  1
    stock[item3,week4]  Obj       3
    stock[item3,week4]  balance[item3,week4]  -1
    stock[item3,week4]  balance[item3,week5]  1
    stock[item3,week5]  Obj       3
    stock[item3,week5]  balance[item3,week5]  -1
    stock[item3,week5]  balance[item3,week6]  1
    stock[item3,week6]  Obj       3
    stock[item3,week6]  balance[item3,week6]  -1
    stock[item3,week6]  balance[item3,week7]  1
    stock[item3,week7]  Obj       3
    stock[item3,week7]  balance[item3,week7]  -1
    stock[item3,week7]  balance[item3,week8]  1
    stock[item3,week8]  Obj       3
    stock[item3,week8]  balance[item3,week8]  -1
    stock[item3,week8]  balance[item3,week9]  1
    stock[item3,week9]  Obj       3
    stock[item3,week9]  balance[item3,week9]  -1
    stock[item3,week9]  balance[item3,week10]  1
    stock[item3,week10]  Obj       3
    stock[item3,week10]  balance[item3,week10]  -1
    stock[item3,week10]  balance[item3,week11]  1
    stock[item3,week11]  Obj       3
    stock[item3,week11]  balance[item3,week11]  -1
    stock[item3,week11]  balance[item3,week12]  1
    stock[item3,week12]  Obj       3
    stock[item3,week12]  balance[item3,week12]  -1
    stock[item4,week1]  Obj       3
    stock[item4,week1]  balance[item4,week1]  -1
    stock[item4,week1]  balance[item4,week2]  1
    stock[item4,week2]  Obj       3
    stock[item4,week2]  balance[item4,week2]  -1
    stock[item4,week2]  balance[item4,week3]  1
    stock[item4,week3]  Obj       3
    stock[item4,week3]  balance[item4,week3]  -1
    stock[item4,week3]  balance[item4,week4]  1
    stock[item4,week4]  Obj       3
    stock[item4,week4]  balance[item4,week4]  -1
    stock[item4,week4]  balance[item4,week5]  1
    stock[item4,week5]  Obj       3
    stock[item4,week5]  balance[item4,week5]  -1
    stock[item4,week5]  balance[item4,week6]  1
    stock[item4,week6]  Obj       3
    stock[item4,week6]  balance[item4,week6]  -1
    stock[item4,week6]  balance[item4,week7]  1
    stock[item4,week7]  Obj       3
    stock[item4,week7]  balance[item4,week7]  -1
    stock[item4,week7]  balance[item4,week8]  1
    stock[item4,week8]  Obj       3
    stock[item4,week8]  balance[item4,week8]  -1
    stock[item4,week8]  balance[item4,week9]  1
    stock[item4,week9]  Obj       3
    stock[item4,week9]  balance[item4,week9]  -1
    stock[item4,week9]  balance[item4,week10]  1
    stock[item4,week10]  Obj       3
    stock[item4,week10]  balance[item4,week10]  -1
    stock[item4,week10]  balance[item4,week11]  1
    stock[item4,week11]  Obj       3
    stock[item4,week11]  balance[item4,week11]  -1
    stock[item4,week11]  balance[item4,week12]  1
    stock[item4,week12]  Obj       3
    stock[item4,week12]  balance[item4,week12]  -1
    stock[item5,week1]  Obj       1
    stock[item5,week1]  balance[item5,week1]  -1
    stock[item5,week1]  balance[item5,week2]  1
    stock[item5,week2]  Obj       1
    stock[item5,week2]  balance[item5,week2]  -1
    stock[item5,week2]  balance[item5,week3]  1
    stock[item5,week3]  Obj       1
    stock[item5,week3]  balance[item5,week3]  -1
    stock[item5,week3]  balance[item5,week4]  1
    stock[item5,week4]  Obj       1
    stock[item5,week4]  balance[item5,week4]  -1
    stock[item5,week4]  balance[item5,week5]  1
    stock[item5,week5]  Obj       1
    stock[item5,week5]  balance[item5,week5]  -1
    stock[item5,week5]  balance[item5,week6]  1
    stock[item5,week6]  Obj       1
    stock[item5,week6]  balance[item5,week6]  -1
    stock[item5,week6]  balance[item5,week7]  1
    stock[item5,week7]  Obj       1
    stock[item5,week7]  balance[item5,week7]  -1
    stock[item5,week7]  balance[item5,week8]  1
    stock[item5,week8]  Obj       1
    stock[item5,week8]  balance[item5,week8]  -1
    stock[item5,week8]  balance[item5,week9]  1
    stock[item5,week9]  Obj       1
    stock[item5,week9]  balance[item5,week9]  -1
    stock[item5,week9]  balance[item5,week10]  1
    stock[item5,week10]  Obj       1
    stock[item5,week10]  balance[item5,week10]  -1
    stock[item5,week10]  balance[item5,week11]  1
    stock[item5,week11]  Obj       1
    stock[item5,week11]  balance[item5,week11]  -1
    stock[item5,week11]  balance[item5,week12]  1
    stock[item5,week12]  Obj       1
    stock[item5,week12]  balance[item5,week12]  -1
    stock[item6,week1]  Obj       1
    stock[item6,week1]  balance[item6,week1]  -1
    stock[item6,week1]  balance[item6,week2]  1
    stock[item6,week2]  Obj       1
    stock[item6,week2]  balance[item6,week2]  -1
    stock[item6,week2]  balance[item6,week3]  1
    stock[item6,week3]  Obj       1
    stock[item6,week3]  balance[item6,week3]  -1
    stock[item6,week3]  balance[item6,week4]  1
    stock[item6,week4]  Obj       1
    stock[item6,week4]  balance[item6,week4]  -1
    stock[item6,week4]  balance[item6,week5]  1
    stock[item6,week5]  Obj       1
    stock[item6,week5]  balance[item6,week5]  -1
    stock[item6,week5]  balance[item6,week6]  1
    stock[item6,week6]  Obj       1
    stock[item6,week6]  balance[item6,week6]  -1
    stock[item6,week6]  balance[item6,week7]  1
    stock[item6,week7]  Obj       1
    stock[item6,week7]  balance[item6,week7]  -1
    stock[item6,week7]  balance[item6,week8]  1
    stock[item6,week8]  Obj       1
    stock[item6,week8]  balance[item6,week8]  -1
    stock[item6,week8]  balance[item6,week9]  1
    stock[item6,week9]  Obj       1
    stock[item6,week9]  balance[item6,week9]  -1
    stock[item6,week9]  balance[item6,week10]  1
    stock[item6,week10]  Obj       1
    stock[item6,week10]  balance[item6,week10]  -1
    stock[item6,week10]  balance[item6,week11]  1
    stock[item6,week11]  Obj       1
    stock[item6,week11]  balance[item6,week11]  -1
    stock[item6,week11]  balance[item6,week12]  1
    stock[item6,week12]  Obj       1
    stock[item6,week12]  balance[item6,week12]  -1
    stock[item7,week1]  Obj       1
    stock[item7,week1]  balance[item7,week1]  -1
    stock[item7,week1]  balance[item7,week2]  1
    stock[item7,week2]  Obj       1
    stock[item7,week2]  balance[item7,week2]  -1
    stock[item7,week2]  balance[item7,week3]  1
    stock[item7,week3]  Obj       1
    stock[item7,week3]  balance[item7,week3]  -1
    stock[item7,week3]  balance[item7,week4]  1
    stock[item7,week4]  Obj       1
    stock[item7,week4]  balance[item7,week4]  -1
    stock[item7,week4]  balance[item7,week5]  1
    stock[item7,week5]  Obj       1
    stock[item7,week5]  balance[item7,week5]  -1
    stock[item7,week5]  balance[item7,week6]  1
    stock[item7,week6]  Obj       1
    stock[item7,week6]  balance[item7,week6]  -1
    stock[item7,week6]  balance[item7,week7]  1
    stock[item7,week7]  Obj       1
    stock[item7,week7]  balance[item7,week7]  -1
    stock[item7,week7]  balance[item7,week8]  1
    stock[item7,week8]  Obj       1
    stock[item7,week8]  balance[item7,week8]  -1
    stock[item7,week8]  balance[item7,week9]  1
    stock[item7,week9]  Obj       1
    stock[item7,week9]  balance[item7,week9]  -1
    stock[item7,week9]  balance[item7,week10]  1
    stock[item7,week10]  Obj       1
    stock[item7,week10]  balance[item7,week10]  -1
    stock[item7,week10]  balance[item7,week11]  1
    stock[item7,week11]  Obj       1
    stock[item7,week11]  balance[item7,week11]  -1
    stock[item7,week11]  balance[item7,week12]  1
    stock[item7,week12]  Obj       1
    stock[item7,week12]  balance[item7,week12]  -1
    stock[item8,week1]  Obj       2
    stock[item8,week1]  balance[item8,week1]  -1
    stock[item8,week1]  balance[item8,week2]  1
    stock[item8,week2]  Obj       2
    stock[item8,week2]  balance[item8,week2]  -1
    stock[item8,week2]  balance[item8,week3]  1
    stock[item8,week3]  Obj       2
    stock[item8,week3]  balance[item8,week3]  -1
    stock[item8,week3]  balance[item8,week4]  1
    stock[item8,week4]  Obj       2
    stock[item8,week4]  balance[item8,week4]  -1
    stock[item8,week4]  balance[item8,week5]  1
    stock[item8,week5]  Obj       2
    stock[item8,week5]  balance[item8,week5]  -1
    stock[item8,week5]  balance[item8,week6]  1
    stock[item8,week6]  Obj       2
    stock[item8,week6]  balance[item8,week6]  -1
    stock[item8,week6]  balance[item8,week7]  1
    stock[item8,week7]  Obj       2
    stock[item8,week7]  balance[item8,week7]  -1
    stock[item8,week7]  balance[item8,week8]  1
    stock[item8,week8]  Obj       2
    stock[item8,week8]  balance[item8,week8]  -1
    stock[item8,week8]  balance[item8,week9]  1
    stock[item8,week9]  Obj       2
    stock[item8,week9]  balance[item8,week9]  -1
    stock[item8,week9]  balance[item8,week10]  1
    stock[item8,week10]  Obj       2
    stock[item8,week10]  balance[item8,week10]  -1
    stock[item8,week10]  balance[item8,week11]  1
    stock[item8,week11]  Obj       2
    stock[item8,week11]  balance[item8,week11]  -1
    stock[item8,week11]  balance[item8,week12]  1
    stock[item8,week12]  Obj       2
    stock[item8,week12]  balance[item8,week12]  -1
    MARK0000  'MARKER'                 'INTORG'
    setup[item1,week1]  Obj       287
    setup[item1,week1]  needs_setup[item1,week1]  -680
    setup[item1,week1]  machine[week1]  60
    setup[item1,week2]  Obj       287
    setup[item1,week2]  needs_setup[item1,week2]  -680
    setup[item1,week2]  machine[week2]  60
    setup[item1,week3]  Obj       287
    setup[item1,week3]  needs_setup[item1,week3]  -680
    setup[item1,week3]  machine[week3]  60
    setup[item1,week4]  Obj       287
    setup[item1,week4]  needs_setup[item1,week4]  -670
    setup[item1,week4]  machine[week4]  60
    setup[item1,week5]  Obj       287
    setup[item1,week5]  needs_setup[item1,week5]  -495
    setup[item1,week5]  machine[week5]  60
    setup[item1,week6]  Obj       287
    setup[item1,week6]  needs_setup[item1,week6]  -417
    setup[item1,week6]  machine[week6]  60
    setup[item1,week7]  Obj       287
    setup[item1,week7]  needs_setup[item1,week7]  -417
    setup[item1,week7]  machine[week7]  60
    setup[item1,week8]  Obj       287
    setup[item1,week8]  needs_setup[item1,week8]  -336
    setup[item1,week8]  machine[week8]  60
    setup[item1,week9]  Obj       287
    setup[item1,week9]  needs_setup[item1,week9]  -185
    setup[item1,week9]  machine[week9]  60
    setup[item1,week10]  Obj       287
    setup[item1,week10]  needs_setup[item1,week10]  -129
    setup[item1,week10]  machine[week10]  60
    setup[item1,week11]  Obj       287
    setup[item1,week11]  needs_setup[item1,week11]  -129
    setup[item1,week11]  machine[week11]  60
    setup[item1,week12]  Obj       287
    setup[item1,week12]  needs_setup[item1,week12]  -57
    setup[item1,week12]  machine[week12]  60
    setup[item2,week1]  Obj       262
    setup[item2,week1]  needs_setup[item2,week1]  -680
    setup[item2,week1]  machine[week1]  40
    setup[item2,week2]  Obj       262
    setup[item2,week2]  needs_setup[item2,week2]  -680
    setup[item2,week2]  machine[week2]  40
    setup[item2,week3]  Obj       262
    setup[item2,week3]  needs_setup[item2,week3]  -680
    setup[item2,week3]  machine[week3]  40
    setup[item2,week4]  Obj       262
    setup[item2,week4]  needs_setup[item2,week4]  -680
    setup[item2,week4]  machine[week4]  40
    setup[item2,week5]  Obj       262
    setup[item2,week5]  needs_setup[item2,week5]  -680
    setup[item2,week5]  machine[week5]  40
    setup[item2,week6]  Obj       262
    setup[item2,week6]  needs_setup[item2,week6]  -680
    setup[item2,week6]  machine[week6]  40
    setup[item2,week7]  Obj       262
    setup[item2,week7]  needs_setup[item2,week7]  -620
    setup[item2,week7]  machine[week7]  40
    setup[item2,week8]  Obj       262
    setup[item2,week8]  needs_setup[item2,week8]  -532
    setup[item2,week8]  machine[week8]  40
    setup[item2,week9]  Obj       262
    setup[item2,week9]  needs_setup[item2,week9]  -426
    setup[item2,week9]  machine[week9]  40
    setup[item2,week10]  Obj       262
    setup[item2,week10]  needs_setup[item2,week10]  -301
    setup[item2,week10]  machine[week10]  40
    setup[item2,week11]  Obj       262
    setup[item2,week11]  needs_setup[item2,week11]  -211
    setup[item2,week11]  machine[week11]  40
    setup[item2,week12]  Obj       262
    setup[item2,week12]  needs_setup[item2,week12]  -168
    setup[item2,week12]  machine[week12]  40
    setup[item3,week1]  Obj       407
    setup[item3,week1]  needs_setup[item3,week1]  -680
    setup[item3,week1]  machine[week1]  22
    setup[item3,week2]  Obj       407
    setup[item3,week2]  needs_setup[item3,week2]  -680
    setup[item3,week2]  machine[week2]  22
    setup[item3,week3]  Obj       407
    setup[item3,week3]  needs_setup[item3,week3]  -680
    setup[item3,week3]  machine[week3]  22
    setup[item3,week4]  Obj       407
    setup[item3,week4]  needs_setup[item3,week4]  -680
    setup[item3,week4]  machine[week4]  22
    setup[item3,week5]  Obj       407
    setup[item3,week5]  needs_setup[item3,week5]  -680
    setup[item3,week5]  machine[week5]  22
    setup[item3,week6]  Obj       407
    setup[item3,week6]  needs_setup[item3,week6]  -636
    setup[item3,week6]  machine[week6]  22
    setup[item3,week7]  Obj       407
    setup[item3,week7]  needs_setup[item3,week7]  -518
    setup[item3,week7]  machine[week7]  22
    setup[item3,week8]  Obj       407
    setup[item3,week8]  needs_setup[item3,week8]  -418
    setup[item3,week8]  machine[week8]  22
    setup[item3,week9]  Obj       407
    setup[item3,week9]  needs_setup[item3,week9]  -394
    setup[item3,week9]  machine[week9]  22
    setup[item3,week10]  Obj       407
    setup[item3,week10]  needs_setup[item3,week10]  -226
    setup[item3,week10]  machine[week10]  22
    setup[item3,week11]  Obj       407
    setup[item3,week11]  needs_setup[item3,week11]  -91
    setup[item3,week11]  machine[week11]  22
    setup[item3,week12]  Obj       407
    setup[item3,week12]  needs_setup[item3,week12]  -22
    setup[item3,week12]  machine[week12]  22
    setup[item4,week1]  Obj       722
    setup[item4,week1]  needs_setup[item4,week1]  -680
    setup[item4,week1]  machine[week1]  65
    setup[item4,week2]  Obj       722
    setup[item4,week2]  needs_setup[item4,week2]  -680
    setup[item4,week2]  machine[week2]  65
    setup[item4,week3]  Obj       722
    setup[item4,week3]  needs_setup[item4,week3]  -680
    setup[item4,week3]  machine[week3]  65
    setup[item4,week4]  Obj       722
    setup[item4,week4]  needs_setup[item4,week4]  -680
    setup[item4,week4]  machine[week4]  65
    setup[item4,week5]  Obj       722
    setup[item4,week5]  needs_setup[item4,week5]  -671
    setup[item4,week5]  machine[week5]  65
    setup[item4,week6]  Obj       722
    setup[item4,week6]  needs_setup[item4,week6]  -508
    setup[item4,week6]  machine[week6]  65
    setup[item4,week7]  Obj       722
    setup[item4,week7]  needs_setup[item4,week7]  -340
    setup[item4,week7]  machine[week7]  65
    setup[item4,week8]  Obj       722
    setup[item4,week8]  needs_setup[item4,week8]  -278
    setup[item4,week8]  machine[week8]  65
    setup[item4,week9]  Obj       722
    setup[item4,week9]  needs_setup[item4,week9]  -248
    setup[item4,week9]  machine[week9]  65
    setup[item4,week10]  Obj       722
    setup[item4,week10]  needs_setup[item4,week10]  -149
    setup[item4,week10]  machine[week10]  65
    setup[item4,week11]  Obj       722
    setup[item4,week11]  needs_setup[item4,week11]  -149
    setup[item4,week11]  machine[week11]  65
    setup[item4,week12]  Obj       722
    setup[item4,week12]  needs_setup[item4,week12]  -30
    setup[item4,week12]  machine[week12]  65
    setup[item5,week1]  Obj       619
    setup[item5,week1]  needs_setup[item5,week1]  -680
    setup[item5,week1]  machine[week1]  67
    setup[item5,week2]  Obj       619
    setup[item5,week2]  needs_setup[item5,week2]  -680
    setup[item5,week2]  machine[week2]  67
    setup[item5,week3]  Obj       619
    setup[item5,week3]  needs_setup[item5,week3]  -680
    setup[item5,week3]  machine[week3]  67
    setup[item5,week4]  Obj       619
    setup[item5,week4]  needs_setup[item5,week4]  -680
    setup[item5,week4]  machine[week4]  67
    setup[item5,week5]  Obj       619
    setup[item5,week5]  needs_setup[item5,week5]  -648
    setup[item5,week5]  machine[week5]  67
    setup[item5,week6]  Obj       619
    setup[item5,week6]  needs_setup[item5,week6]  -648
    setup[item5,week6]  machine[week6]  67
    setup[item5,week7]  Obj       619
    setup[item5,week7]  needs_setup[item5,week7]  -474
    setup[item5,week7]  machine[week7]  67
    setup[item5,week8]  Obj       619
    setup[item5,week8]  needs_setup[item5,week8]  -432
    setup[item5,week8]  machine[week8]  67
    setup[item5,week9]  Obj       619
    setup[item5,week9]  needs_setup[item5,week9]  -323
    setup[item5,week9]  machine[week9]  67
    setup[item5,week10]  Obj       619
    setup[item5,week10]  needs_setup[item5,week10]  -182
    setup[item5,week10]  machine[week10]  67
    setup[item5,week11]  Obj       619
    setup[item5,week11]  needs_setup[item5,week11]  -121
    setup[item5,week11]  machine[week11]  67
    setup[item5,week12]  Obj       619
    setup[item5,week12]  needs_setup[item5,week12]  -58
    setup[item5,week12]  machine[week12]  67
    setup[item6,week1]  Obj       419
    setup[item6,week1]  needs_setup[item6,week1]  -680
    setup[item6,week1]  machine[week1]  22
    setup[item6,week2]  Obj       419
    setup[item6,week2]  needs_setup[item6,week2]  -680
    setup[item6,week2]  machine[week2]  22
    setup[item6,week3]  Obj       419
    setup[item6,week3]  needs_setup[item6,week3]  -680
    setup[item6,week3]  machine[week3]  22
    setup[item6,week4]  Obj       419
    setup[item6,week4]  needs_setup[item6,week4]  -680
    setup[item6,week4]  machine[week4]  22
    setup[item6,week5]  Obj       419
    setup[item6,week5]  needs_setup[item6,week5]  -641
    setup[item6,week5]  machine[week5]  22
    setup[item6,week6]  Obj       419
    setup[item6,week6]  needs_setup[item6,week6]  -601
    setup[item6,week6]  machine[week6]  22
    setup[item6,week7]  Obj       419
    setup[item6,week7]  needs_setup[item6,week7]  -562
    setup[item6,week7]  machine[week7]  22
    setup[item6,week8]  Obj       419
    setup[item6,week8]  needs_setup[item6,week8]  -418
    setup[item6,week8]  machine[week8]  22
    setup[item6,week9]  Obj       419
    setup[item6,week9]  needs_setup[item6,week9]  -418
    setup[item6,week9]  machine[week9]  22
    setup[item6,week10]  Obj       419
    setup[item6,week10]  needs_setup[item6,week10]  -270
    setup[item6,week10]  machine[week10]  22
    setup[item6,week11]  Obj       419
    setup[item6,week11]  needs_setup[item6,week11]  -157
    setup[item6,week11]  machine[week11]  22
    setup[item6,week12]  Obj       419
    setup[item6,week12]  machine[week12]  22
    setup[item7,week1]  Obj       960
    setup[item7,week1]  needs_setup[item7,week1]  -680
    setup[item7,week1]  machine[week1]  49
    setup[item7,week2]  Obj       960
    setup[item7,week2]  needs_setup[item7,week2]  -680
    setup[item7,week2]  machine[week2]  49
    setup[item7,week3]  Obj       960
    setup[item7,week3]  needs_setup[item7,week3]  -680
    setup[item7,week3]  machine[week3]  49
    setup[item7,week4]  Obj       960
    setup[item7,week4]  needs_setup[item7,week4]  -680
    setup[item7,week4]  machine[week4]  49
    setup[item7,week5]  Obj       960
    setup[item7,week5]  needs_setup[item7,week5]  -680
    setup[item7,week5]  machine[week5]  49
    setup[item7,week6]  Obj       960
    setup[item7,week6]  needs_setup[item7,week6]  -606
    setup[item7,week6]  machine[week6]  49
    setup[item7,week7]  Obj       960
    setup[item7,week7]  needs_setup[item7,week7]  -606
    setup[item7,week7]  machine[week7]  49
    setup[item7,week8]  Obj       960
    setup[item7,week8]  needs_setup[item7,week8]  -606
    setup[item7,week8]  machine[week8]  49
    setup[item7,week9]  Obj       960
    setup[item7,week9]  needs_setup[item7,week9]  -520
    setup[item7,week9]  machine[week9]  49
    setup[item7,week10]  Obj       960
    setup[item7,week10]  needs_setup[item7,week10]  -422
    setup[item7,week10]  machine[week10]  49
    setup[item7,week11]  Obj       960
    setup[item7,week11]  needs_setup[item7,week11]  -272
    setup[item7,week11]  machine[week11]  49
    setup[item7,week12]  Obj       960
    setup[item7,week12]  needs_setup[item7,week12]  -120
    setup[item7,week12]  machine[week12]  49
    setup[item8,week1]  Obj       762
    setup[item8,week1]  needs_setup[item8,week1]  -165
    setup[item8,week1]  machine[week1]  61
    setup[item8,week2]  Obj       762
    setup[item8,week2]  needs_setup[item8,week2]  -165
    setup[item8,week2]  machine[week2]  61
    setup[item8,week3]  Obj       762
    setup[item8,week3]  needs_setup[item8,week3]  -165
    setup[item8,week3]  machine[week3]  61
    setup[item8,week4]  Obj       762
    setup[item8,week4]  needs_setup[item8,week4]  -165
    setup[item8,week4]  machine[week4]  61
    setup[item8,week5]  Obj       762
    setup[item8,week5]  needs_setup[item8,week5]  -165
    setup[item8,week5]  machine[week5]  61
    setup[item8,week6]  Obj       762
    setup[item8,week6]  needs_setup[item8,week6]  -132
    setup[item8,week6]  machine[week6]  61
    setup[item8,week7]  Obj       762
    setup[item8,week7]  needs_setup[item8,week7]  -24
    setup[item8,week7]  machine[week7]  61
    setup[item8,week8]  Obj       762
    setup[item8,week8]  needs_setup[item8,week8]  -24
    setup[item8,week8]  machine[week8]  61
    setup[item8,week9]  Obj       762
    setup[item8,week9]  needs_setup[item8,week9]  -24
    setup[item8,week9]  machine[week9]  61
    setup[item8,week10]  Obj       762
    setup[item8,week10]  machine[week10]  61
    setup[item8,week11]  Obj       762
    setup[item8,week11]  machine[week11]  61
    setup[item8,week12]  Obj       762
    setup[item8,week12]  machine[week12]  61
    MARK0001  'MARKER'                 'INTEND'
    overtime[week1]  Obj       50
    overtime[week1]  machine[week1]  -1
    overtime[week2]  Obj       50
    overtime[week2]  machine[week2]  -1
    overtime[week3]  Obj       50
    overtime[week3]  machine[week3]  -1
    overtime[week4]  Obj       50
    overtime[week4]  machine[week4]  -1
    overtime[week5]  Obj       50
    overtime[week5]  machine[week5]  -1
    overtime[week6]  Obj       50
    overtime[week6]  machine[week6]  -1
    overtime[week7]  Obj       50
    overtime[week7]  machine[week7]  -1
    overtime[week8]  Obj       50
    overtime[week8]  machine[week8]  -1
    overtime[week9]  Obj       50
    overtime[week9]  machine[week9]  -1
    overtime[week10]  Obj       50
    overtime[week10]  machine[week10]  -1
    overtime[week11]  Obj       50
    overtime[week11]  machine[week11]  -1
    overtime[week12]  Obj       50
    overtime[week12]  machine[week12]  -1
RHS
    RHS_V     balance[item1,week2]  43
    RHS_V     balance[item1,week3]  102
    RHS_V     balance[item1,week4]  175
    RHS_V     balance[item1,week5]  78
    RHS_V     balance[item1,week7]  81
    RHS_V     balance[item1,week8]  151
    RHS_V     balance[item1,week9]  56
    RHS_V     balance[item1,week11]  72
    RHS_V     balance[item1,week12]  57
    RHS_V     balance[item2,week2]  148
    RHS_V     balance[item2,week4]  167
    RHS_V     balance[item2,week6]  62
    RHS_V     balance[item2,week7]  88
    RHS_V     balance[item2,week8]  106
    RHS_V     balance[item2,week9]  125
    RHS_V     balance[item2,week10]  90
    RHS_V     balance[item2,week11]  43
    RHS_V     balance[item2,week12]  168
    RHS_V     balance[item3,week2]  26
    RHS_V     balance[item3,week5]  49
    RHS_V     balance[item3,week6]  118
    RHS_V     balance[item3,week7]  100
    RHS_V     balance[item3,week8]  24
    RHS_V     balance[item3,week9]  168
    RHS_V     balance[item3,week10]  135
    RHS_V     balance[item3,week11]  69
    RHS_V     balance[item3,week12]  22
    RHS_V     balance[item4,week4]  102
    RHS_V     balance[item4,week5]  163
    RHS_V     balance[item4,week6]  168
    RHS_V     balance[item4,week7]  62
    RHS_V     balance[item4,week8]  30
    RHS_V     balance[item4,week9]  99
    RHS_V     balance[item4,week11]  119
    RHS_V     balance[item4,week12]  30
    RHS_V     balance[item5,week1]  124
    RHS_V     balance[item5,week4]  88
    RHS_V     balance[item5,week6]  174
    RHS_V     balance[item5,week7]  42
    RHS_V     balance[item5,week8]  109
    RHS_V     balance[item5,week9]  141
    RHS_V     balance[item5,week10]  61
    RHS_V     balance[item5,week11]  63
    RHS_V     balance[item5,week12]  58
    RHS_V     balance[item6,week2]  162
    RHS_V     balance[item6,week3]  54
    RHS_V     balance[item6,week4]  56
    RHS_V     balance[item6,week5]  40
    RHS_V     balance[item6,week6]  39
    RHS_V     balance[item6,week7]  144
    RHS_V     balance[item6,week9]  148
    RHS_V     balance[item6,week10]  113
    RHS_V     balance[item6,week11]  157
    RHS_V     balance[item7,week3]  29
    RHS_V     balance[item7,week4]  109
    RHS_V     balance[item7,week5]  92
    RHS_V     balance[item7,week8]  86
    RHS_V     balance[item7,week9]  98
    RHS_V     balance[item7,week10]  150
    RHS_V     balance[item7,week11]  152
    RHS_V     balance[item7,week12]  120
    RHS_V     balance[item8,week5]  33
    RHS_V     balance[item8,week6]  108
    RHS_V     balance[item8,week9]  24
    RHS_V     machine[week1]  680
    RHS_V     machine[week2]  680
    RHS_V     machine[week3]  680
    RHS_V     machine[week4]  680
    RHS_V     machine[week5]  680
    RHS_V     machine[week6]  680
    RHS_V     machine[week7]  680
    RHS_V     machine[week8]  680
    RHS_V     machine[week9]  680
    RHS_V     machine[week10]  680
    RHS_V     machine[week11]  680
    RHS_V     machine[week12]  680
BOUNDS
 BV BOUND     setup[item1,week1]
 BV BOUND     setup[item1,week2]
 BV BOUND     setup[item1,week3]
 BV BOUND     setup[item1,week4]
 BV BOUND     setup[item1,week5]
 BV BOUND     setup[item1,week6]
 BV BOUND     setup[item1,week7]
 BV BOUND     setup[item1,week8]
 BV BOUND     setup[item1,week9]
 BV BOUND     setup[item1,week10]
 BV BOUND     setup[item1,week11]
 BV BOUND     setup[item1,week12]
 BV BOUND     setup[item2,week1]
 BV BOUND     setup[item2,week2]
 BV BOUND     setup[item2,week3]
 BV BOUND     setup[item2,week4]
 BV BOUND     setup[item2,week5]
 BV BOUND     setup[item2,week6]
 BV BOUND     setup[item2,week7]
 BV BOUND     setup[item2,week8]
 BV BOUND     setup[item2,week9]
 BV BOUND     setup[item2,week10]
 BV BOUND     setup[item2,week11]
 BV BOUND     setup[item2,week12]
 BV BOUND     setup[item3,week1]
 BV BOUND     setup[item3,week2]
 BV BOUND     setup[item3,week3]
 BV BOUND     setup[item3,week4]
 BV BOUND     setup[item3,week5]
 BV BOUND     setup[item3,week6]
 BV BOUND     setup[item3,week7]
 BV BOUND     setup[item3,week8]
 BV BOUND     setup[item3,week9]
 BV BOUND     setup[item3,week10]
 BV BOUND     setup[item3,week11]
 BV BOUND     setup[item3,week12]
 BV BOUND     setup[item4,week1]
 BV BOUND     setup[item4,week2]
 BV BOUND     setup[item4,week3]
 BV BOUND     setup[item4,week4]
 BV BOUND     setup[item4,week5]
 BV BOUND     setup[item4,week6]
 BV BOUND     setup[item4,week7]
 BV BOUND     setup[item4,week8]
 BV BOUND     setup[item4,week9]
 BV BOUND     setup[item4,week10]
 BV BOUND     setup[item4,week11]
 BV BOUND     setup[item4,week12]
 BV BOUND     setup[item5,week1]
 BV BOUND     setup[item5,week2]
 BV BOUND     setup[item5,week3]
 BV BOUND     setup[item5,week4]
 BV BOUND     setup[item5,week5]
 BV BOUND     setup[item5,week6]
 BV BOUND     setup[item5,week7]
 BV BOUND     setup[item5,week8]
 BV BOUND     setup[item5,week9]
 BV BOUND     setup[item5,week10]
 BV BOUND     setup[item5,week11]
 BV BOUND     setup[item5,week12]
 BV BOUND     setup[item6,week1]
 BV BOUND     setup[item6,week2]
 BV BOUND     setup[item6,week3]
 BV BOUND     setup[item6,week4]
 BV BOUND     setup[item6,week5]
 BV BOUND     setup[item6,week6]
 BV BOUND     setup[item6,week7]
 BV BOUND     setup[item6,week8]
 BV BOUND     setup[item6,week9]
 BV BOUND     setup[item6,week10]
 BV BOUND     setup[item6,week11]
 BV BOUND     setup[item6,week12]
 BV BOUND     setup[item7,week1]
 BV BOUND     setup[item7,week2]
 BV BOUND     setup[item7,week3]
 BV BOUND     setup[item7,week4]
 BV BOUND     setup[item7,week5]
 BV BOUND     setup[item7,week6]
 BV BOUND     setup[item7,week7]
 BV BOUND     setup[item7,week8]
 BV BOUND     setup[item7,week9]
 BV BOUND     setup[item7,week10]
 BV BOUND     setup[item7,week11]
 BV BOUND     setup[item7,week12]
 BV BOUND     setup[item8,week1]
 BV BOUND     setup[item8,week2]
 BV BOUND     setup[item8,week3]
 BV BOUND     setup[item8,week4]
 BV BOUND     setup[item8,week5]
 BV BOUND     setup[item8,week6]
 BV BOUND     setup[item8,week7]
 BV BOUND     setup[item8,week8]
 BV BOUND     setup[item8,week9]
 BV BOUND     setup[item8,week10]
 BV BOUND     setup[item8,week11]
 BV BOUND     setup[item8,week12]
ENDATA
