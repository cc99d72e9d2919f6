# Ask for a deposit, a yearly interest rate in per cent and a number of years, all whole numbers.
# Print a table of each year's interest and the balance after it, with two decimals, right-aligned
# in columns of 4, 10 and 12. Interest is compounded. End with the total interest.
deposit = int(input("Deposit: "))
rate = int(input("Interest rate (%): "))
years = int(input("Years: "))
balance = deposit
print(f"{'Year':>4}{'Interest':>10}{'Balance':>12}")
for year in range(1, years + 1):
    interest = balance * rate / 100
    balance += interest
    print(f"{year:4}{interest:10.2f}{balance:12.2f}")
print(f"Total interest: {balance - deposit:.2f}")
