amount = int(input("Deposit: "))
rate = int(input("Interest rate (%): "))
years = int(input("Years: "))
print("Year  Interest     Balance")
account = amount
earned = 0
for year in range(1, years + 1):
    plus = amount * rate / 100
    earned += plus
    account += plus
    print(str(year).rjust(4) + f"{plus:.2f}".rjust(10) + f"{account:.2f}".rjust(12))
print(f"Total interest: {earned:.2f}")
