a = int(input("Deposit: "))
b = int(input("Interest rate (%): "))
c = int(input("Years: "))
print("Year Interest Balance")
for i in range(c):
    interest = a * b
print(i, interest, a + b)
print("Total interest:", interest)
