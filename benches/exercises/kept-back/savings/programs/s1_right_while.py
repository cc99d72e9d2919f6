start = float(input("Deposit: "))
pct = float(input("Interest rate (%): "))
n = int(input("Years: "))
print("Year  Interest     Balance")
money = start
y = 0
while y < n:
    y = y + 1
    gain = money * pct / 100
    money = money + gain
    print("%4d %9.2f %11.2f" % (y, gain, money))
print("Total interest: %.2f" % (money - start))
