d = int(input("Deposit: "))
r = int(input("Interest rate (%): "))
t = int(input("Years: "))
rows = []
b = d
for i in range(t):
    x = b * r / 100
    b += x
    rows.append((i + 1, x, b))
print("Year".ljust(6) + "Interest".ljust(10) + "Balance")
for row in rows:
    print("{:<6}{:<10.2f}{:.2f}".format(*row))
print("Total interest: {:.2f}".format(b - d))
