s = float(input("Deposit: "))
k = float(input("Interest rate (%): "))
v = int(input("Years: "))
original = s
print("{:>4}{:>10}{:>12}".format("Year", "Interest", "Balance"))
for i in range(v):
    add = s * k / 100
    s = s + add
    print("{:4d}{:10.2f}{:12.2f}".format(i, add, s))
print("Total interest:", format(s - original, ".2f"))
