=obj= 16
a 1
b 1
