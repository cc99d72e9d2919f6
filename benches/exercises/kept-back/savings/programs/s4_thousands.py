def table(capital, percent, length):
    print("Year  Interest     Balance")
    print("=" * 26)
    for k in range(1, length + 1):
        profit = capital * percent / 100
        capital += profit
        print(f"{k:>4}{profit:>10,.2f}{capital:>12,.2f}")
    print("=" * 26)
    return capital

saved = float(input("Deposit: "))
final = table(saved, float(input("Interest rate (%): ")), int(input("Years: ")))
print(f"Total interest: {final - saved:,.2f} euros")
