MENU = "(d)eposit, (w)ithdraw, (b)alance, (q)uit: "
bal = 100
t = 0
ans = input(MENU)
while ans != "q":
    if ans == "w":
        out = int(input("Withdrawal amount: "))
        if out <= 0:
            print("Invalid amount.")
        elif bal - out > 0:
            bal = bal - out
            t = t + 1
            print("Withdrew " + str(out) + " euros.")
        else:
            print("Insufficient funds.")
    elif ans == "d":
        put = int(input("Deposit amount: "))
        if put <= 0:
            print("Invalid amount.")
        else:
            bal = bal + put
            t = t + 1
            print("Deposited " + str(put) + " euros.")
    elif ans == "b":
        print("Balance: " + str(bal) + " euros")
    else:
        print("Unknown command.")
    ans = input(MENU)
print("Transactions: " + str(t))
